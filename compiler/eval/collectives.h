// The reference for collectives. Each rank interprets the module, and sends the others its whole
// operands.
#ifndef HLO2CPP_COMPILER_EVAL_COLLECTIVES_H_
#define HLO2CPP_COMPILER_EVAL_COLLECTIVES_H_

#include "compiler/eval/evaluator.h"
#include "compiler/eval/ops.h"

namespace hlo2cpp::eval {

class Interpreter;

// Of an op that InvolvesRanks and has passed CheckCollective.
Results CollectiveResults(const Module& module, const Instruction& op, Operands operands,
                          const Peers& peers, Interpreter& interpreter);

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_COLLECTIVES_H_
