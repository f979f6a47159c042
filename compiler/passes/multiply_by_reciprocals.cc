#include "compiler/passes/multiply_by_reciprocals.h"

#include <cmath>

#include "compiler/passes/graph.h"
#include "compiler/passes/rewrite.h"

namespace hlo2cpp {
namespace {

bool IsNormal(ElementType type, double value) {
  return type == ElementType::kF32 ? std::isnormal(static_cast<float>(value))
                                   : std::isnormal(value);
}

}  // namespace

bool MultiplyByReciprocals(Module& module) {
  return Rewrite(module, [](Builder& builder, Instruction& op) -> Instruction* {
    if (!op.Is(Opcode::kDivide) || IsNarrowFloat(op.type())) return nullptr;
    const std::optional<double> divisor = SplatFloat(*op.operand(1));
    if (!divisor || !IsNormal(op.type(), *divisor) || !IsNormal(op.type(), 1 / *divisor))
      return nullptr;
    return builder.Elementwise(Opcode::kMultiply,
                               {op.operand(0), builder.Splat(op.shape, 1 / *divisor)});
  });
}

}  // namespace hlo2cpp
