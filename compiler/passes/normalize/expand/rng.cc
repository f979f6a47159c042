#include <cmath>

#include "compiler/passes/normalize/expand/expansions.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/routines/random.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

Expr RandomBits(Builder& b, const Shape& shape) {
  const CustomCall call{kRandomBitsTarget.str(), /*config=*/"", /*has_side_effect=*/true};
  return {b, b.Add(Opcode::kCustomCall, shape, {}, call)};
}

// Evenly spaced floats in [0, 1), with a full mantissa of random bits.
Expr UnitInterval(Builder& b, const Shape& shape) {
  const int width = BitWidth(shape.type());
  const int digits = Info(shape.type()).mantissa_bits + 1;
  const Expr integers = RandomBits(b, shape.WithType(UnsignedType(width))) >> (width - digits);
  return integers.Bitcast(SignedType(width)).Convert(shape.type()) * std::ldexp(1.0, -digits);
}

Expr UniformIntegers(Expr low, Expr high) {
  const Expr start = low.Convert(ElementType::kU64);
  const Expr range = Apply(Opcode::kMaximum, high.Convert(ElementType::kU64) - start, 1);
  const Expr offset = Apply(Opcode::kRemainder, RandomBits(low.builder(), start.shape()), range);
  return (start + offset).Convert(low.type());
}

Expr UniformFloats(Expr low, Expr high) {
  const ElementType type = ArithmeticType(low.type());
  const Expr start = low.Convert(type);
  const Expr fraction = UnitInterval(low.builder(), start.shape());
  // Halves, because the whole range may overflow.
  const Expr half_offset = fraction * (0.5 * high.Convert(type) - 0.5 * start);
  const Expr value = (start + half_offset + half_offset).Convert(low.type());
  return Select(value == high, low, value);  // Rounding must not reach the open end.
}

// By the Box-Muller transform.
Expr Normal(Expr mean, Expr deviation) {
  const ElementType type = mean.type() == ElementType::kF64 ? mean.type() : ElementType::kF32;
  const Shape shape = mean.shape().WithType(type);
  const Expr above_zero = 1 - UnitInterval(mean.builder(), shape);
  const Expr radius = Apply(Opcode::kSqrt, -2 * Apply(Opcode::kLog, above_zero));
  const Expr angle = 2 * llvm::numbers::pi * UnitInterval(mean.builder(), shape);
  const Expr standard = radius * Apply(Opcode::kCos, angle);
  return (mean.Convert(type) + deviation.Convert(type) * standard).Convert(mean.type());
}

}  // namespace

Instruction* ExpandRng(Builder& b, const Instruction& rng) {
  const Expr first(b, b.Broadcast(rng.operand(0), rng.shape.dims()));
  const Expr second(b, b.Broadcast(rng.operand(1), rng.shape.dims()));
  if (rng.Get<Rng>().distribution == Distribution::kNormal) return Normal(first, second).get();
  return (IsFloat(rng.type()) ? UniformFloats(first, second) : UniformIntegers(first, second))
      .get();
}

Instruction* ExpandRngBitGenerator(Builder& b, const Instruction& generator) {
  const Shape& state = generator.shape.elements()[0];
  const Shape& output = generator.shape.elements()[1];
  const int width = BitWidth(output.type());
  const ElementType word = width > 32 ? ElementType::kU64 : ElementType::kU32;
  if (output.type() == word) return nullptr;
  Instruction* words = b.Add(generator.opcode, Shape::Tuple({state, output.WithType(word)}),
                             generator.operands, generator.attributes);
  const Expr bits = Expr(b, b.TupleElement(words, 1)).Convert(UnsignedType(width));
  return b.Tuple({b.TupleElement(words, 0), bits.Bitcast(output.type()).get()});
}

}  // namespace hlo2cpp
