// Turns the loops that PlanVectors chooses into vector loops.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTORIZE_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTORIZE_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Each becomes a main loop of whole, unrolled vectors and a loop for the rest. A reduction gets an
// accumulator for each vector in flight, and folds them at the end.
void Vectorize(Function& kernel);

// The same with vectors of one lane. What is left is that several sums share each load.
void VectorizeForOneLane(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTORIZE_H_
