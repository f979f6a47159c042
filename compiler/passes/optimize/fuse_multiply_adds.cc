#include "compiler/passes/optimize/fuse_multiply_adds.h"

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

Instruction* Negate(Builder& builder, Instruction* value) {
  if (const auto splat = SplatFloat(*value)) return builder.Splat(value->shape, -*splat);
  if (value->Is(Opcode::kNegate)) return value->operand(0);
  return builder.Elementwise(Opcode::kNegate, value);
}

// x + x counts, as x * 2.
bool IsProductWithOneUse(const Instruction& op, const UseCounts& uses) {
  const bool doubles = op.Is(Opcode::kAdd) && op.operand(0) == op.operand(1);
  return (op.Is(Opcode::kMultiply) || doubles) && uses.lookup(&op) == 1;
}

Instruction* Fuse(Builder& builder, const Instruction& sum, const UseCounts& uses) {
  const bool subtracts = sum.Is(Opcode::kSubtract);
  if (!subtracts && !sum.Is(Opcode::kAdd)) return nullptr;
  if (!IsFloat(sum.type()) || IsNarrowFloat(sum.type())) return nullptr;
  const bool on_left = IsProductWithOneUse(*sum.operand(0), uses);
  if (!on_left && !IsProductWithOneUse(*sum.operand(1), uses)) return nullptr;
  const Instruction& product = *sum.operand(on_left ? 0 : 1);
  Instruction* addend = sum.operand(on_left ? 1 : 0);
  Instruction* a = product.operand(0);
  Instruction* b = product.Is(Opcode::kAdd) ? builder.Splat(sum.shape, 2) : product.operand(1);
  if (subtracts) {
    Instruction*& negated = on_left ? addend : (SplatValue(*b) != nullptr ? b : a);
    negated = Negate(builder, negated);
  }
  return builder.Elementwise(Opcode::kMultiplyAdd, {a, b, addend});
}

}  // namespace

bool FuseMultiplyAdds(Module& module) {
  const auto applied = AppliedComputations(module);
  const UseCounts uses = CountUses(module);
  return Rewrite(module, [&](Builder& builder, Instruction& op) {
    return applied.contains(&builder.computation()) ? nullptr : Fuse(builder, op, uses);
  });
}

}  // namespace hlo2cpp
