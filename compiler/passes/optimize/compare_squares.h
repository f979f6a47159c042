// Orders an f32 or f64 sqrt or hypot against a positive constant without taking the root, if
// nothing else needs it. For sqrt the answer is the same. For hypot it is that of a root within 2
// ulp, and like XLA's complex abs it takes (inf, NaN) for NaN. Takes the simplified form, and
// leaves dead code.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_COMPARE_SQUARES_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_COMPARE_SQUARES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool CompareSquares(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_COMPARE_SQUARES_H_
