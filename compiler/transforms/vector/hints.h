// Asks the C++ compiler to unroll the inner vector loops that are so short and small that counting
// their trips costs as much as their work, and to interleave the math functions of several vectors.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HINTS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HINTS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void AddHints(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HINTS_H_
