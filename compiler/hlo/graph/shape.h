// The static type of an HLO value: an array, a token, or a tuple of shapes.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SHAPE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SHAPE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/hlo/graph/element_type.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp {

// Sizes, dimension numbers or strides: one integer a dimension.
using Dims = llvm::SmallVector<int64_t, 4>;

int64_t Product(llvm::ArrayRef<int64_t> sizes);
// The distance in elements between neighbours along each dimension of a dense row-major array.
Dims RowMajorStrides(llvm::ArrayRef<int64_t> sizes);
// 0, 1, ..., rank - 1.
Dims AllDims(int64_t rank);
// The dimension numbers below `rank` that are in neither list, ascending.
Dims OtherDims(int64_t rank, llvm::ArrayRef<int64_t> first, llvm::ArrayRef<int64_t> second = {});
// values[positions[0]], values[positions[1]], ...
Dims Pick(llvm::ArrayRef<int64_t> values, llvm::ArrayRef<int64_t> positions);

// Only `bitcast` gives a layout any meaning, so shapes that differ in layout are equal.
struct Layout {
  Dims minor_to_major;  // Empty for row-major.
  bool tiled = false;
};

class Shape {
 public:
  Shape() = default;  // The empty tuple.
  explicit Shape(ElementType type, llvm::ArrayRef<int64_t> dims = {})
      : is_tuple_(false), type_(type), dims_(dims.begin(), dims.end()) {}
  static Shape Tuple(std::vector<Shape> elements);
  static Shape Token() { return Shape(ElementType::kToken); }

  bool is_tuple() const { return is_tuple_; }
  bool is_token() const { return !is_tuple_ && type_ == ElementType::kToken; }
  bool is_array() const { return !is_tuple_ && !is_token(); }

  ElementType type() const { return type_; }
  const Dims& dims() const { return dims_; }
  int64_t dim(int64_t i) const { return dims_[i]; }
  int64_t rank() const { return static_cast<int64_t>(dims_.size()); }
  int64_t element_count() const { return Product(dims_); }
  int64_t byte_count() const { return element_count() * ByteWidth(type_); }
  const Layout& layout() const { return layout_; }
  void set_layout(Layout layout) { layout_ = std::move(layout); }
  Shape WithType(ElementType type) const { return Shape(type, dims_); }
  Shape WithDims(llvm::ArrayRef<int64_t> dims) const { return Shape(type_, dims); }

  const std::vector<Shape>& elements() const { return elements_; }
  // The arrays within, depth first. Tokens are left out.
  std::vector<Shape> Leaves() const;

  // As HLO writes it, without layouts: "(f32[2,3], s32[])".
  std::string ToString() const;

  bool operator==(const Shape& other) const;
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  bool is_tuple_ = true;
  ElementType type_ = ElementType::kToken;
  Dims dims_;
  Layout layout_;
  std::vector<Shape> elements_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SHAPE_H_
