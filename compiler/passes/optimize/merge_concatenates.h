// Splices a concatenate into its only user, if that is one along the same dimension. JAX joins many
// arrays as a tree, and pads one side at a time, and each inner step could cost a copy.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_MERGE_CONCATENATES_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_MERGE_CONCATENATES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool MergeConcatenates(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_MERGE_CONCATENATES_H_
