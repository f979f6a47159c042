// Identities of real numbers that NaN, infinities or the sign of zero would break. A splat constant
// is on the right already, if the op commutes.
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"

namespace hlo2cpp {

Instruction* SimplifyFastMath(Builder& builder, Instruction& instruction) {
  if (!IsElementwise(instruction.opcode) || instruction.operands.size() != 2 ||
      !IsFloat(instruction.type())) {
    return nullptr;
  }
  Instruction* lhs = instruction.operand(0);
  Instruction* rhs = instruction.operand(1);
  switch (instruction.opcode) {
    case Opcode::kAdd:
      return SplatFloat(*rhs) == 0 ? lhs : nullptr;
    case Opcode::kDivide:
      return SplatFloat(*lhs) == 0 ? lhs : nullptr;
    case Opcode::kMultiply:
      return SplatFloat(*rhs) == 0 ? rhs : nullptr;
    case Opcode::kSubtract:
      if (lhs == rhs) return builder.Splat(instruction.shape, 0);
      if (SplatFloat(*rhs) == 0) return lhs;
      return SplatFloat(*lhs) == 0 ? builder.Elementwise(Opcode::kNegate, rhs) : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace hlo2cpp
