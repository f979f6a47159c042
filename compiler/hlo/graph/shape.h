// The type of an HLO value: an array, a token, or a tuple of shapes.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SHAPE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SHAPE_H_

#include <cstdint>
#include <string>
#include <vector>

#include <algorithm>
#include "compiler/hlo/graph/element_type.h"
#include "compiler/hlo/graph/extent.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace hlo2cpp {

// Dimension numbers, or sizes and strides that are plain numbers: one integer a dimension.
using Dims = llvm::SmallVector<int64_t, 4>;

// Sizes or strides that may depend on the sizes chosen at run time.
class Extents : public llvm::SmallVector<Extent, 4> {
 public:
  using SmallVector::SmallVector;
  Extents() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Extents(const Dims& numbers) : SmallVector(numbers.begin(), numbers.end()) {}
  Extents(llvm::ArrayRef<Extent> extents) : SmallVector(extents.begin(), extents.end()) {}
  // NOLINTEND(google-explicit-constructor)

  bool is_static() const;
  Dims values() const;  // They must be static.
  Dims max() const;

  friend bool operator==(const Extents& a, const Extents& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }
  friend bool operator!=(const Extents& a, const Extents& b) { return !(a == b); }
};

int64_t Product(llvm::ArrayRef<int64_t> sizes);
Extent Product(llvm::ArrayRef<Extent> sizes);
// The distance in elements between neighbours along each dimension of a dense row-major array.
Dims RowMajorStrides(llvm::ArrayRef<int64_t> sizes);
Extents RowMajorStrides(llvm::ArrayRef<Extent> sizes);
// 0, 1, ..., rank - 1.
Dims AllDims(int64_t rank);
// The dimension numbers below `rank` that are in neither list, ascending.
Dims OtherDims(int64_t rank, llvm::ArrayRef<int64_t> first, llvm::ArrayRef<int64_t> second = {});
// values[positions[0]], values[positions[1]], ...
Dims Pick(llvm::ArrayRef<int64_t> values, llvm::ArrayRef<int64_t> positions);
Extents Pick(llvm::ArrayRef<Extent> values, llvm::ArrayRef<int64_t> positions);

// Only `bitcast` gives a layout any meaning, so shapes that differ in layout are equal.
struct Layout {
  Dims minor_to_major;  // Empty for row-major.
  bool tiled = false;
};

class Shape {
 public:
  Shape() = default;  // The empty tuple.
  explicit Shape(ElementType type, Extents dims = {})
      : is_tuple_(false), type_(type), dims_(std::move(dims)) {}
  static Shape Tuple(std::vector<Shape> elements);
  static Shape Token() { return Shape(ElementType::kToken); }

  bool is_tuple() const { return is_tuple_; }
  bool is_token() const { return !is_tuple_ && type_ == ElementType::kToken; }
  bool is_array() const { return !is_tuple_ && !is_token(); }

  ElementType type() const { return type_; }
  const Extents& dims() const { return dims_; }
  Extent dim(int64_t i) const { return dims_[i]; }
  int64_t rank() const { return static_cast<int64_t>(dims_.size()); }
  Extent element_count() const { return Product(dims_); }
  Extent byte_count() const { return element_count() * ByteWidth(type_); }
  // Whether no size in it, or in its elements, is chosen at run time.
  bool is_static() const;
  const Layout& layout() const { return layout_; }
  void set_layout(Layout layout) { layout_ = std::move(layout); }
  Shape WithType(ElementType type) const { return Shape(type, dims_); }
  Shape WithDims(Extents dims) const { return Shape(type_, std::move(dims)); }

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
  Extents dims_;
  Layout layout_;
  std::vector<Shape> elements_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SHAPE_H_
