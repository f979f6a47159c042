// Clears loops of conditions, divisions and remainders, within a budget on code size.
#ifndef HLO2CPP_COMPILER_LOOPS_SPLIT_LOOPS_H_
#define HLO2CPP_COMPILER_LOOPS_SPLIT_LOOPS_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Cuts a loop where a pad or concatenate changes branch, and makes two nested loops of one whose
// variable is divided, as by a reshape or an interior pad.
void SplitLoops(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_SPLIT_LOOPS_H_
