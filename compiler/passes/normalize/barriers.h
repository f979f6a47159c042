// Removes each opt-barrier, once the rewrites that it stands in the way of are over.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_BARRIERS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_BARRIERS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool RemoveBarriers(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_BARRIERS_H_
