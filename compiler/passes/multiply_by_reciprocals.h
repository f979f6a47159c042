// Divides by a constant as XLA does: by multiplying by its rounded reciprocal, which is several
// times quicker.
#ifndef HLO2CPP_COMPILER_PASSES_MULTIPLY_BY_RECIPROCALS_H_
#define HLO2CPP_COMPILER_PASSES_MULTIPLY_BY_RECIPROCALS_H_

#include "compiler/hlo/module.h"

namespace hlo2cpp {

// For f32 and f64, where the reciprocal is a normal number. Returns whether anything changed.
bool MultiplyByReciprocals(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_MULTIPLY_BY_RECIPROCALS_H_
