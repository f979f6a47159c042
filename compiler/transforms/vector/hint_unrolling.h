// Asks the C++ compiler to unroll the inner vector loops that are so short and small that counting
// their trips costs as much as their work.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HINT_UNROLLING_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HINT_UNROLLING_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void HintUnrolling(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_HINT_UNROLLING_H_
