// Computes before a loop what its body would compute alike on every trip, and passes it in as more
// state, where InvariantCosts finds that worth it. Takes the flat form, and leaves dead code.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_HOIST_INVARIANTS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_HOIST_INVARIANTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool HoistInvariants(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_HOIST_INVARIANTS_H_
