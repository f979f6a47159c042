// Turns steps into kernels of plain scalar loops. Each function here adds a kernel to the program,
// and returns a call of it that lacks only its indices.
#ifndef HLO2CPP_COMPILER_LOWER_KERNELS_H_
#define HLO2CPP_COMPILER_LOWER_KERNELS_H_

#include "compiler/lower/context.h"

namespace hlo2cpp {

// For a LoopStep. The kernel does one of `tile_count` tiles, which its one index gives.
ir::Call LowerLoops(const LoweringContext& context, const Step& step, int64_t tile_count);

// For the callbacks of a routine, with the indices that ir::Callback lists. `sizes` are those of
// the map's results as a batch of matrices.
ir::Call LowerPrologue(const LoweringContext& context, const Step& map, const Dims& sizes,
                       const Buffer& block);
ir::Call LowerEpilogue(const LoweringContext& context, const Step& map, const Dims& sizes);
ir::Call LowerComparator(const LoweringContext& context, const Instruction& sort);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_KERNELS_H_
