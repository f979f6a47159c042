// For Arithmetic::kFast: divides by a constant, or by a value that a broadcast repeats, by
// multiplying by its rounded reciprocal.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_MULTIPLY_BY_RECIPROCALS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_MULTIPLY_BY_RECIPROCALS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// For f32 and f64. Leaves dead code, and returns whether anything changed.
bool MultiplyByReciprocals(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_MULTIPLY_BY_RECIPROCALS_H_
