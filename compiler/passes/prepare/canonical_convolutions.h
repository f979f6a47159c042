// Gives convolutions the layouts and types that the runtime takes.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_CANONICAL_CONVOLUTIONS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_CANONICAL_CONVOLUTIONS_H_

#include "compiler/passes/rewriting/builder.h"

namespace hlo2cpp {

// Rewrites a convolution that is worth a call. Returns null for any other instruction.
Instruction* CanonicalizeConvolution(Builder& builder, const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_CANONICAL_CONVOLUTIONS_H_
