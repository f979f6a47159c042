#include "compiler/passes/rewriting/expression.h"

#include "compiler/passes/rewriting/dead_code.h"

namespace hlo2cpp {

Expr Apply(Opcode opcode, Expr x) {
  return {x.builder(), x.builder().Elementwise(opcode, x.get())};
}

Expr Apply(Opcode opcode, Expr::Operand x, Expr::Operand y) {
  const Expr lhs = x.Beside(y);
  Builder& b = lhs.builder();
  return {b, b.Elementwise(opcode, {lhs.get(), y.Beside(x).get()})};
}

Expr Compare(Direction direction, Expr::Operand x, Expr::Operand y) {
  const Expr lhs = x.Beside(y);
  Builder& b = lhs.builder();
  return {b, b.Compare(direction, lhs.get(), y.Beside(x).get())};
}

Expr Select(Expr condition, Expr::Operand on_true, Expr::Operand on_false) {
  Builder& b = condition.builder();
  const Expr first = on_true.Beside(on_false);
  return {b, b.Select(condition.get(), first.get(), on_false.Beside(on_true).get())};
}

Instruction* BuildFormula(Builder& builder, llvm::function_ref<Instruction*()> build) {
  const size_t first = builder.computation().instructions.size();
  Instruction* result = build();
  if (result != nullptr) OrderByUse(builder.computation(), {result}, first);
  return result;
}

Expr TotalOrderKey(Expr x) {
  const int width = BitWidth(x.type());
  const Expr bits = x.Bitcast(SignedType(width));
  if (x.type() == ElementType::kF8E8M0FNU) return bits ^ bits.SplatBits(0x80);  // It has no sign.
  const Expr magnitude_mask = bits.SplatBits((uint64_t{1} << (width - 1)) - 1);
  return bits ^ ((bits >> (width - 1)) & magnitude_mask);
}

}  // namespace hlo2cpp
