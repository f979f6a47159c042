// Inside a reducer, a comparator or the like, computes every branch of a conditional and selects
// among the results, so that it can run on all lanes of a vector. Runs after InlineCalls, on nested
// tuples.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_CONDITIONALS_TO_SELECTS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_CONDITIONALS_TO_SELECTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool ConditionalsToSelects(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_CONDITIONALS_TO_SELECTS_H_
