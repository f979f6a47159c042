#include "compiler/index/position.h"

namespace hlo2cpp {

Index Flatten(llvm::ArrayRef<Index> position, const Extents& sizes) {
  Index offset;
  for (const auto [index, size] : llvm::zip(position, sizes)) offset = offset * size + index;
  return offset;
}

Position Unflatten(const Index& offset, const Extents& sizes) {
  Position position;
  const Extents strides = RowMajorStrides(sizes);
  for (const auto [stride, size] : llvm::zip(strides, sizes)) {
    position.push_back(Mod(FloorDiv(offset, stride), size));
  }
  return position;
}

Position VariablePosition(const Extents& sizes, VariableId first) {
  Position position;
  for (Extent size : sizes) position.push_back(Index::Variable(first++, {0, size - 1}));
  return position;
}

}  // namespace hlo2cpp
