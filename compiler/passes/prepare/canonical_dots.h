// Gives dots the one form that the runtime's GEMM takes.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_CANONICAL_DOTS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_CANONICAL_DOTS_H_

#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

// Rewrites a dot that is worth a call as one of the form [batch, m, n], on types that the runtime
// takes. Returns null for any other instruction.
Instruction* CanonicalizeDot(Module& module, Builder& builder, const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_CANONICAL_DOTS_H_
