#include "compiler/passes/normalize/widen_scales.h"

#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// A reducer or comparator is widened within, so the op that applies it only moves elements.
bool ComputesOnScales(const Instruction& op) {
  if (op.Is(Opcode::kConvert) || op.Is(Opcode::kCopy) || op.Is(Opcode::kSelect)) return false;
  return (IsElementwise(op.opcode) || op.Is(Opcode::kRng)) &&
         op.operands.back()->type() == ElementType::kF8E8M0FNU;
}

Instruction* ComputeWidened(Builder& b, Instruction& op) {
  if (!ComputesOnScales(op)) return nullptr;
  llvm::SmallVector<Instruction*, 3> operands;
  for (Instruction* operand : op.operands)
    operands.push_back(b.Convert(operand, ElementType::kF32));
  Instruction* wide = b.Clone(op, operands);
  if (IsFloat(op.type())) wide->shape = op.shape.WithType(ElementType::kF32);
  return b.Convert(wide, op.type());
}

}  // namespace

bool WidenScales(Module& module) { return Rewrite(module, ComputeWidened); }

}  // namespace hlo2cpp
