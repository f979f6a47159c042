// Clears loops of conditions, divisions and remainders, within a budget on code size.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_SPLIT_LOOPS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_SPLIT_LOOPS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Cuts a loop where a pad or concatenate changes branch, and makes two nested loops of one whose
// variable is divided, as by a reshape or an interior pad.
void SplitLoops(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_SPLIT_LOOPS_H_
