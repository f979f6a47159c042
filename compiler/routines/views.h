// The runtime's products take strides, so operands that only rearrange memory cost nothing.
#ifndef HLO2CPP_COMPILER_ROUTINES_VIEWS_H_
#define HLO2CPP_COMPILER_ROUTINES_VIEWS_H_

#include <optional>

#include "compiler/hlo/graph/value.h"

namespace hlo2cpp {

// An array whose element at a position is that of `value` at offset + the sum of index * stride.
struct StridedView {
  // The start of a dynamic slice, a signed scalar. Clamped to [0, limit], it moves the whole view.
  struct Shift {
    Value start;
    Extent limit;
    Extent stride;
  };

  Value value;
  Extent offset = 0;
  Extents sizes;
  Extents strides;
  llvm::SmallVector<Shift, 0> shifts = {};

  ElementType type() const { return value.shape().type(); }
};

StridedView DenseViewOf(const Instruction& array);

// `array` as a view of the farthest value that it comes from through reshapes, transposes, slices,
// broadcasts and conversions that the runtime does as it loads, and last a dynamic slice. Some
// dimension of the view, other than the first `batch_rank`, stays contiguous. An `unpack` is a view
// of the packed array.
StridedView ViewOf(const Instruction& array, ElementType accumulator, int64_t batch_rank);

// The type in which the runtime sums the products of a dot or convolution, if it can.
std::optional<ElementType> RuntimeAccumulator(const Instruction& op);
// Whether the runtime takes operands of `type` for such sums.
bool RuntimeWidens(ElementType type, ElementType accumulator);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_VIEWS_H_
