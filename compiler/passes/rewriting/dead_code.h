// Removes what the results do not depend on. Both functions take a module in any form, and return
// whether they removed anything.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Parameters stay. A random draw that nothing reads goes, since nobody can tell.
bool RemoveDeadCode(Module& module);

// Also puts callees before their callers, so a pass may add computations in any order.
bool RemoveUnusedComputations(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_
