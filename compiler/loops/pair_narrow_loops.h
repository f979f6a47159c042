#ifndef HLO2CPP_COMPILER_LOOPS_PAIR_NARROW_LOOPS_H_
#define HLO2CPP_COMPILER_LOOPS_PAIR_NARROW_LOOPS_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Makes each loop that only streams bf16 arrays take two elements an iteration. A pair fills one
// 32-bit lane, so once the loop is vectorised, a shift or a mask widens each half where it lies.
void PairNarrowLoops(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_PAIR_NARROW_LOOPS_H_
