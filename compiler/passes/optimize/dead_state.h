// Removes the loop state, arguments and results of while, conditional and call that the entry's
// results do not depend on, even where they feed themselves, and all other dead code with them.
// Takes the flat form.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_DEAD_STATE_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_DEAD_STATE_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool RemoveDeadState(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_DEAD_STATE_H_
