#include "compiler/ir/buffer.h"

#include <utility>

namespace hlo2cpp::ir {

Buffer Buffer::Of(Storage storage, std::string name, const Shape& shape) {
  const ElementType type =
      shape.type() == ElementType::kPred ? ElementType::kU8 : RealType(shape.type());
  Buffer buffer{storage, std::move(name), type, {shape.dims().begin(), shape.dims().end()}};
  if (IsComplex(shape.type())) buffer.extents.push_back(2);
  return buffer;
}

Extents Buffer::bounds() const {
  Extents bounds;
  for (const Index& extent : extents) bounds.push_back(extent.bounds().max);
  return bounds;
}

Access AccessAt(const Buffer& buffer, const Index& offset) {
  const Extents bounds = buffer.bounds();
  if (Product(bounds) == 0) return {&buffer, Position(bounds.size())};
  Access access{&buffer, Unflatten(offset, bounds)};
  // The offset's range may be too loose to show that the outermost index needs no remainder.
  if (!bounds.empty()) access.position[0] = FloorDiv(offset, RowMajorStrides(bounds)[0]);
  return access;
}

}  // namespace hlo2cpp::ir
