#include "compiler/hlo/graph/shape.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {

int64_t Product(llvm::ArrayRef<int64_t> sizes) {
  int64_t product = 1;
  for (int64_t size : sizes) product *= size;
  return product;
}

Dims RowMajorStrides(llvm::ArrayRef<int64_t> sizes) {
  Dims strides(sizes.size(), 1);
  for (size_t i = sizes.size(); i > 1; --i) strides[i - 2] = strides[i - 1] * sizes[i - 1];
  return strides;
}

Dims AllDims(int64_t rank) { return OtherDims(rank, {}); }

Dims OtherDims(int64_t rank, llvm::ArrayRef<int64_t> first, llvm::ArrayRef<int64_t> second) {
  Dims others;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (!llvm::is_contained(first, dim) && !llvm::is_contained(second, dim)) others.push_back(dim);
  }
  return others;
}

Dims Pick(llvm::ArrayRef<int64_t> values, llvm::ArrayRef<int64_t> positions) {
  Dims picked;
  for (int64_t position : positions) picked.push_back(values[position]);
  return picked;
}

Shape Shape::Tuple(std::vector<Shape> elements) {
  Shape tuple;
  tuple.elements_ = std::move(elements);
  return tuple;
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
  for (int64_t dim : dims_) parts.push_back(std::to_string(dim));
  return Name(type_).str() + "[" + llvm::join(parts, ",") + "]";
}

bool Shape::operator==(const Shape& other) const {
  return is_tuple_ == other.is_tuple_ && type_ == other.type_ && dims_ == other.dims_ &&
         elements_ == other.elements_;
}

}  // namespace hlo2cpp
