#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_LONG_REDUCTIONS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_LONG_REDUCTIONS_H_

#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

// Makes a long reduce a tree, whose first level reduces blocks. The rounding error of a sum then
// grows with the tree's depth rather than the number of terms, and threads can share the blocks.
// Returns null for other ops.
Instruction* SplitLongReduction(Module& module, Builder& builder, const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_LONG_REDUCTIONS_H_
