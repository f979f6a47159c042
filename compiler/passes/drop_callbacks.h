// Removes calls back into Python that the results do not depend on, such as jax.debug.print.
#ifndef HLO2CPP_COMPILER_PASSES_DROP_CALLBACKS_H_
#define HLO2CPP_COMPILER_PASSES_DROP_CALLBACKS_H_

#include "compiler/hlo/diagnostic.h"
#include "compiler/hlo/module.h"

namespace hlo2cpp {

bool IsPythonCallback(const Instruction& instruction);
// Whether this is a callback that returns no array.
bool IsDroppableCallback(const Instruction& instruction);

// Warns of each one that it drops. Returns whether anything changed.
bool DropCallbacks(Module& module, Diagnostics& warnings);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_DROP_CALLBACKS_H_
