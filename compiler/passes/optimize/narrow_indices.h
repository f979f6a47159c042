// Computes arrays of 64-bit integers in 32 bits, where their ranges allow. PyTorch's indices and
// those of JAX's x64 mode then fill whole vectors.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_NARROW_INDICES_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_NARROW_INDICES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Leaves conversions between the ops, for the simplifier to cancel. Returns whether anything
// changed.
bool NarrowIndices(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_NARROW_INDICES_H_
