// JAX spells argmax and argmin as a reduce over pairs of a value and its index, each step of which
// waits for the one before. Two plain reduces vectorise: one finds the best value, and the other
// the lowest index that has it.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_SPLIT_ARGMAX_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_SPLIT_ARGMAX_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The first NaN wins, as in JAX. Takes the simplified form. Returns whether anything changed.
bool SplitArgMax(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_SPLIT_ARGMAX_H_
