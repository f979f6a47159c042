// Makes every empty array an empty constant, and rewrites the ops that read one so that they do
// not. Root tuples, control flow and runtime routines keep theirs; RemoveDeadState then takes them
// from control flow. An array that is empty at only some sizes is left alone. Takes the flat form.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_EMPTY_ARRAYS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_EMPTY_ARRAYS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool RemoveEmptyArrays(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_EMPTY_ARRAYS_H_
