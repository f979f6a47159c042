// Marks the loops that the runtime does better: long copies, those of types that registers widen,
// and transpositions.
#ifndef HLO2CPP_COMPILER_LOOPS_FIND_COPIES_H_
#define HLO2CPP_COMPILER_LOOPS_FIND_COPIES_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

void FindCopies(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_FIND_COPIES_H_
