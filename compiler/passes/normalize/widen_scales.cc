#include "compiler/passes/normalize/widen_scales.h"

#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

bool IsScale(const Instruction* value) { return value->type() == ElementType::kF8E8M0FNU; }

// A reducer or comparator is widened within, so the op that applies it only moves elements.
bool Computes(const Instruction& op) {
  if (op.Is(Opcode::kConvert) || op.Is(Opcode::kCopy) || op.Is(Opcode::kSelect)) return false;
  return IsElementwise(op.opcode) || op.Is(Opcode::kRng) || op.Is(Opcode::kDot) ||
         op.Is(Opcode::kConvolution);
}

Instruction* ComputeWidened(Builder& b, Instruction& op) {
  if (!Computes(op) || (!IsScale(&op) && llvm::none_of(op.operands, IsScale))) return nullptr;
  llvm::SmallVector<Instruction*, 3> operands;
  for (Instruction* operand : op.operands)
    operands.push_back(IsScale(operand) ? b.Convert(operand, ElementType::kF32) : operand);
  Instruction* wide = b.Clone(op, operands);
  if (IsScale(&op)) wide->shape = op.shape.WithType(ElementType::kF32);
  return b.Convert(wide, op.type());
}

}  // namespace

bool WidenScales(Module& module) { return Rewrite(module, ComputeWidened); }

}  // namespace hlo2cpp
