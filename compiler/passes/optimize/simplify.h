// Applies the rules of simplify/ until none fits, and removes the code that they leave dead. Every
// rule keeps values, NaNs and signed zeros as they are. Takes the flat form, without empty arrays
// or complex arithmetic, and keeps it so.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_SIMPLIFY_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_SIMPLIFY_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool Simplify(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_SIMPLIFY_H_
