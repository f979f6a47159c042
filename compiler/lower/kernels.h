// Turns steps into kernels of plain scalar loops. Each function here adds a kernel to the program,
// and returns a call of it.
#ifndef HLO2CPP_COMPILER_LOWER_KERNELS_H_
#define HLO2CPP_COMPILER_LOWER_KERNELS_H_

#include "compiler/lower/context.h"

namespace hlo2cpp {

// For all of a LoopStep, or its part of one tile.

ir::Call LowerLoops(const LoweringContext& context, const Step& step,
                    const std::optional<TileOfGrid>& where);

// The rest leave the call's indices out, since those are a callback's. `sizes` are of the array
// that `map` goes through, as a batch of matrices.

// Computes `operand` into `block`, which holds `product` beforehand, if that is not null.
ir::Call LowerPrologue(const LoweringContext& context, const Step& map, const Instruction& operand,
                       const Instruction* product, const Extents& sizes, const Buffer& block);
ir::Call LowerEpilogue(const LoweringContext& context, const Step& map, const Extents& sizes);
ir::Call LowerComparator(const LoweringContext& context, const Instruction& sort);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_KERNELS_H_
