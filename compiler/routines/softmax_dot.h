// The call for a softmax-dot, whose scores always come from a prologue.
#ifndef HLO2CPP_COMPILER_ROUTINES_SOFTMAX_DOT_H_
#define HLO2CPP_COMPILER_ROUTINES_SOFTMAX_DOT_H_

#include "compiler/cost/machine.h"
#include "compiler/routines/routine.h"

namespace hlo2cpp {

// Whether `op` is a product that gains from being one, were its operand `side` a softmax.
bool SuitsSoftmaxDot(const Instruction& op, size_t side, const Machine& machine);

// As in SoftmaxDotShape.
struct SoftmaxFacts {
  bool scores_keep_nan = false;
  bool values_are_finite = false;
};

// If there is a `product`, which has the sizes of the scores, the routine puts each block of it
// where the prologue is to leave the scores.
Routine DescribeSoftmaxDot(const Instruction& op, const Instruction* product, SoftmaxFacts facts);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_SOFTMAX_DOT_H_
