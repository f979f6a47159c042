#ifndef HLO2CPP_COMPILER_TRANSFORMS_PAIR_NARROW_LOOPS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_PAIR_NARROW_LOOPS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Makes each loop that only streams bf16 arrays take two elements an iteration. A pair fills one
// 32-bit lane, so once the loop is vectorised, a shift or a mask widens each half where it lies.
void PairNarrowLoops(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_PAIR_NARROW_LOOPS_H_
