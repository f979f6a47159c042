// mulhi: the upper half of a product of twice the operands' width.
#include "compiler/passes/expand/expansions.h"
#include "compiler/passes/expression.h"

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

}  // namespace hlo2cpp
