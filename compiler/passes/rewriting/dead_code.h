// Removes what the results do not depend on. Each function takes any form, and returns whether it
// removed anything.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Parameters stay. A random draw that nothing reads goes, since nobody can tell.
bool RemoveDeadCode(Module& module);
bool RemoveDeadInstructions(Computation& computation);

// Also puts callees before their callers, so a pass may add computations in any order.
bool RemoveUnusedComputations(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_
