// Takes the work round a dot off its large arrays.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_INTO_DOTS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_INTO_DOTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// - A transposed operand becomes other dimension numbers.
// - A transpose that puts the result's right part first swaps the operands instead.
// - A scale that dequantises narrow weights is applied to the smaller result, so that the weights
//   are read as they are stored. This rounds differently.
// Returns whether anything changed.
bool FoldIntoDots(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_INTO_DOTS_H_
