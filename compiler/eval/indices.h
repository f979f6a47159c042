// Ways to walk an array. An offset is an element's row-major position.
#ifndef HLO2CPP_COMPILER_EVAL_INDICES_H_
#define HLO2CPP_COMPILER_EVAL_INDICES_H_

#include <cstdint>
#include <vector>

#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/shape.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace hlo2cpp::eval {

using Index = llvm::ArrayRef<int64_t>;
using Offsets = std::vector<int64_t>;

// Visits every index below `sizes` in row-major order, with its offset.
void ForEachIndex(Index sizes, llvm::function_ref<void(Index, int64_t)> visit);

// The sum of index[i] * strides[i].
int64_t OffsetOf(Index index, Index strides);

// start + OffsetOf(index, strides), for every index below `sizes` in row-major order.
Offsets StridedOffsets(Index sizes, Index strides, int64_t start = 0);

// The offsets reached by varying only `dims`, the last of them fastest. An array's every offset is
// the sum of one of these and one along the other dimensions.
Offsets OffsetsAlong(const Shape& shape, Index dims);

// Finds what a sliding window covers, leaving out padding and the holes of a dilated base.
class WindowWalker {
 public:
  struct Tap {
    int64_t base;    // An offset in the array that the window slides over.
    int64_t kernel;  // An offset in a convolution's kernel.
  };

  // The window's dimensions are `base_dims` of `base`. Without `kernel_strides`, Tap::kernel is 0.
  WindowWalker(const Window& window, const Shape& base, Index base_dims, Index kernel_strides = {});

  // The taps of the window that makes the result at `position`, valid until the next call.
  const std::vector<Tap>& TapsAt(Index position);

 private:
  const Window& window_;
  Dims sizes_;
  Dims strides_;
  Dims kernel_strides_;
  std::vector<Tap> taps_;
  std::vector<Tap> outer_taps_;
};

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_INDICES_H_
