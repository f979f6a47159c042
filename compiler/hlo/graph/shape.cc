#include "compiler/hlo/graph/shape.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {

namespace {

template <typename Number>
Number ProductOf(llvm::ArrayRef<Number> sizes) {
  Number product = 1;
  for (Number size : sizes) product *= size;
  return product;
}

template <typename List, typename Number>
List StridesOf(llvm::ArrayRef<Number> sizes) {
  List strides(sizes.size(), Number{1});
  for (size_t i = sizes.size(); i > 1; --i) strides[i - 2] = strides[i - 1] * sizes[i - 1];
  return strides;
}

template <typename List, typename Number>
List PickFrom(llvm::ArrayRef<Number> values, llvm::ArrayRef<int64_t> positions) {
  List picked;
  for (int64_t position : positions) picked.push_back(values[position]);
  return picked;
}

}  // namespace

bool Extents::is_static() const {
  return llvm::all_of(*this, [](Extent extent) { return extent.is_static(); });
}

Dims Extents::values() const {
  return Dims(llvm::map_range(*this, [](Extent extent) { return extent.value(); }));
}

Dims Extents::max() const {
  return Dims(llvm::map_range(*this, [](Extent extent) { return extent.max(); }));
}

int64_t Product(llvm::ArrayRef<int64_t> sizes) { return ProductOf(sizes); }
Extent Product(llvm::ArrayRef<Extent> sizes) { return ProductOf(sizes); }

Dims RowMajorStrides(llvm::ArrayRef<int64_t> sizes) { return StridesOf<Dims>(sizes); }
Extents RowMajorStrides(llvm::ArrayRef<Extent> sizes) { return StridesOf<Extents>(sizes); }

Dims AllDims(int64_t rank) { return OtherDims(rank, {}); }

Dims OtherDims(int64_t rank, llvm::ArrayRef<int64_t> first, llvm::ArrayRef<int64_t> second) {
  Dims others;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (!llvm::is_contained(first, dim) && !llvm::is_contained(second, dim)) others.push_back(dim);
  }
  return others;
}

Dims Pick(llvm::ArrayRef<int64_t> values, llvm::ArrayRef<int64_t> positions) {
  return PickFrom<Dims>(values, positions);
}

Extents Pick(llvm::ArrayRef<Extent> values, llvm::ArrayRef<int64_t> positions) {
  return PickFrom<Extents>(values, positions);
}

Shape Shape::Tuple(std::vector<Shape> elements) {
  Shape tuple;
  tuple.elements_ = std::move(elements);
  return tuple;
}

bool Shape::is_static() const {
  return dims_.is_static() &&
         llvm::all_of(elements_, [](const Shape& element) { return element.is_static(); });
}

std::vector<Shape> Shape::Leaves() const {
  if (is_array()) return {*this};
  std::vector<Shape> leaves;
  for (const Shape& element : elements_) llvm::append_range(leaves, element.Leaves());
  return leaves;
}

std::string Shape::ToString() const {
  std::vector<std::string> parts;
  if (is_tuple_) {
    for (const Shape& element : elements_) parts.push_back(element.ToString());
    return "(" + llvm::join(parts, ", ") + ")";
  }
  for (Extent dim : dims_) parts.push_back(dim.ToString());
  return Name(type_).str() + "[" + llvm::join(parts, ",") + "]";
}

bool Shape::operator==(const Shape& other) const {
  return is_tuple_ == other.is_tuple_ && type_ == other.type_ && dims_ == other.dims_ &&
         elements_ == other.elements_;
}

}  // namespace hlo2cpp
