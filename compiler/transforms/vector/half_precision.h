// Lets loads and stores of f16 be the processor's conversions and nothing more. Those make a NaN
// quiet, which a copy must not, but arithmetic does anyway.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HALF_PRECISION_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HALF_PRECISION_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void UseHalfConversions(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HALF_PRECISION_H_
