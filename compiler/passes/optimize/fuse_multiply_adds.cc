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

class Fuser {
 public:
  explicit Fuser(const Computation& computation) {
    const auto uses = CountUses(computation);
    for (const auto& op : computation.instructions) {
      const bool doubles = op->Is(Opcode::kAdd) && op->operand(0) == op->operand(1);
      if ((op->Is(Opcode::kMultiply) || doubles) && uses.lookup(op.get()) == 1) {
        products_.insert(op.get());
      }
    }
  }

  Instruction* operator()(Builder& builder, Instruction& sum) const {
    const bool subtracts = sum.Is(Opcode::kSubtract);
    if (!subtracts && !sum.Is(Opcode::kAdd)) return nullptr;
    if (!IsFloat(sum.type()) || IsNarrowFloat(sum.type())) return nullptr;
    const bool on_left = products_.contains(sum.operand(0));
    if (!on_left && !products_.contains(sum.operand(1))) return nullptr;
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

 private:
  llvm::DenseSet<const Instruction*> products_;  // With one use. x + x counts, as x * 2.
};

}  // namespace

bool FuseMultiplyAdds(Module& module) {
  const auto applied = AppliedComputations(module);
  bool changed = false;
  for (const auto& computation : module.computations) {
    if (!applied.contains(computation.get())) changed |= Rewrite(*computation, Fuser(*computation));
  }
  return changed;
}

}  // namespace hlo2cpp
