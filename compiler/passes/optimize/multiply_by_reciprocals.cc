#include "compiler/passes/optimize/multiply_by_reciprocals.h"

#include <cmath>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

bool IsNormal(ElementType type, double value) {
  return type == ElementType::kF32 ? std::isnormal(static_cast<float>(value))
                                   : std::isnormal(value);
}

// Null if that would save no divisions, or lose the quotient.
Instruction* ReciprocalOf(Builder& builder, const Instruction& divisor) {
  const ElementType type = divisor.type();
  if (const std::optional<double> constant = SplatFloat(divisor)) {
    const bool is_safe = IsNormal(type, *constant) && IsNormal(type, 1 / *constant);
    return is_safe ? builder.Splat(divisor.shape, 1 / *constant) : nullptr;
  }
  if (!divisor.Is(Opcode::kBroadcast)) return nullptr;
  Instruction* repeated = divisor.operand(0);
  return builder.Clone(
      divisor, builder.Elementwise(Opcode::kDivide, {builder.Splat(repeated->shape, 1), repeated}));
}

}  // namespace

bool MultiplyByReciprocals(Module& module) {
  return Rewrite(module, [](Builder& builder, Instruction& op) -> Instruction* {
    if (!op.Is(Opcode::kDivide) || !IsFloat(op.type()) || IsNarrowFloat(op.type())) return nullptr;
    Instruction* reciprocal = ReciprocalOf(builder, *op.operand(1));
    if (reciprocal == nullptr) return nullptr;
    return builder.Elementwise(Opcode::kMultiply, {op.operand(0), reciprocal});
  });
}

}  // namespace hlo2cpp
