// Proves that a division by a constant needs no divider.
#ifndef HLO2CPP_COMPILER_LOWER_EXACT_RECIPROCALS_H_
#define HLO2CPP_COMPILER_LOWER_EXACT_RECIPROCALS_H_

#include "compiler/hlo/graph/element_type.h"

namespace hlo2cpp {

// Whether the formula of runtime/ops/reciprocal.h gives the correctly rounded quotient of every f32
// or f64 by `divisor`, unless it underflows.
bool HasExactReciprocal(ElementType type, double divisor);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_EXACT_RECIPROCALS_H_
