#include "compiler/stablehlo/convert/declared_shapes.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/stablehlo/tree/tree.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {

bool HasDynamicSize(const Shape& declared) {
  return llvm::is_contained(declared.dims(), kDynamicSize) ||
         llvm::any_of(declared.elements(), HasDynamicSize);
}

bool MayBeEqual(const Extents& a, const Extents& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](Extent x, Extent y) { return !IsLess(x, y) && !IsLess(y, x); });
}

Shape FilledIn(const Shape& declared, const Shape& actual) {
  if (declared.is_tuple()) {
    std::vector<Shape> elements = declared.elements();
    for (auto [element, other] : llvm::zip(elements, actual.elements()))
      element = FilledIn(element, other);
    return Shape::Tuple(std::move(elements));
  }
  Extents sizes = declared.dims();
  for (auto [size, other] : llvm::zip(sizes, actual.dims())) {
    if (size == kDynamicSize) size = other;
  }
  return declared.WithDims(std::move(sizes));
}

}  // namespace hlo2cpp::stablehlo
