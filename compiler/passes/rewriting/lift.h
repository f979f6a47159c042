// Applies a computation on scalars to every element of whole arrays.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_LIFT_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_LIFT_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/passes/rewriting/callees.h"

namespace hlo2cpp {

// Whether the instruction only computes or passes on scalars, and calls nothing.
bool CanLift(const Instruction& instruction);

// Copies `scalar`, all of whose instructions CanLift, onto `arguments`, which share their
// dimensions. Returns the copy of each instruction.
ValueMap LiftEach(Builder& b, const Computation& scalar, Builder::Operands arguments);
// The same, returning the copy of the root.
inline Instruction* Lift(Builder& b, const Computation& scalar, Builder::Operands arguments) {
  return LiftEach(b, scalar, arguments).lookup(scalar.root);
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_LIFT_H_
