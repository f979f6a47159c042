// Turns the loops that PlanVectors chooses into vector loops.
#ifndef HLO2CPP_COMPILER_LOOPS_VECTORIZE_H_
#define HLO2CPP_COMPILER_LOOPS_VECTORIZE_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Each becomes a main loop of whole, unrolled vectors and a loop for the rest. A reduction gets an
// accumulator for each vector in flight, and folds them at the end.
void Vectorize(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_VECTORIZE_H_
