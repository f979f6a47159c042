// Removes calls back into Python that return no array, which compiled code cannot make.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_DROP_CALLBACKS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_DROP_CALLBACKS_H_

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool IsPythonCallback(const Instruction& instruction);
// Whether this is a callback that returns no array.
bool IsDroppableCallback(const Instruction& instruction);
// Whether it is also a jax.debug.print, which can neither raise nor act.
bool IsDebugPrint(const Instruction& instruction);

// Drops every droppable one, so RefuseUnsupported comes first. Returns whether anything changed.
bool DropCallbacks(Module& module);

// One warning for each jax.debug.print.
void WarnOfDebugPrints(const Module& module, Diagnostics& warnings);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_DROP_CALLBACKS_H_
