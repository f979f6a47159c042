// Within each computation, replaces an instruction with an earlier one that has the same value.
// Callees count as equal if their instructions are. Ops with side effects are never merged.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_COMMON_SUBEXPRESSIONS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_COMMON_SUBEXPRESSIONS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool MergeCommonSubexpressions(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_COMMON_SUBEXPRESSIONS_H_
