// Ops that need the whole of a product, which has twice its factors' digits.
#include <cmath>

#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {
namespace {

// By long multiplication in 32-bit digits. No partial sum overflows.
Expr HighHalfOfU64(Expr x, Expr y) {
  const auto low = [](Expr word) { return word & word.SplatBits(0xffff'ffff); };
  const Expr first = (x >> 32) * low(y) + ((low(x) * low(y)) >> 32);
  const Expr second = low(x) * (y >> 32) + low(first);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

}  // namespace

Instruction* ExpandMultiplyHigh(Builder& b, const Instruction& product) {
  const ElementType type = product.type();
  const int width = BitWidth(type);
  const Expr x(b, product.operand(0));
  const Expr y(b, product.operand(1));
  if (width < 64) {
    const ElementType wide = IsSigned(type) ? SignedType(2 * width) : UnsignedType(2 * width);
    return ((x.Convert(wide) * y.Convert(wide)) >> width).Convert(type).get();
  }
  const Expr high =
      HighHalfOfU64(x.Convert(ElementType::kU64), y.Convert(ElementType::kU64)).Convert(type);
  if (IsUnsigned(type)) return high.get();
  // Read as unsigned, a negative factor is 2^64 too large.
  return (high - ((x >> 63) & y) - ((y >> 63) & x)).get();
}

// Rounding to f32 and then to the op's type could make a false tie. In f64 the product is exact.
Instruction* ExpandNarrowMultiplyAdd(Builder& b, const Instruction& fma) {
  const auto wide = [&](size_t i) { return Expr(b, fma.operand(i)).Convert(ElementType::kF64); };
  const Expr product = wide(0) * wide(1);
  const Expr addend = wide(2);
  // A smaller addend can only break a tie, which it still does if it is raised to where f64 sees
  // it.
  const Expr least = Abs(product) * 0x1p-30;
  const Expr is_raised = (Abs(addend) < least) & (addend != 0) & (least < HUGE_VAL);
  const Expr raised = Select(is_raised, Apply(Opcode::kSign, addend) * least, addend);
  return (product + raised).Convert(fma.type()).get();
}

}  // namespace hlo2cpp
