#include "compiler/passes/optimize/invert_comparisons.h"

#include <cmath>
#include <optional>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// Far enough from overflow and from denormals, which a run may flush, even once squared in f32.
bool IsModerate(double number) { return 0x1p-60 <= std::abs(number) && std::abs(number) <= 0x1p60; }

// A function of one number, in f32 or f64.
struct RisingFunction {
  Opcode opcode;
  double constant = 0;

  template <typename T>
  T Of(T x) const {
    const auto k = static_cast<T>(constant);
    switch (opcode) {
      case Opcode::kAdd:
        return x + k;
      case Opcode::kSubtract:
        return x - k;
      case Opcode::kMultiply:
        return x * k;
      case Opcode::kDivide:
        return x / k;
      default:
        return x < 0 ? x : std::sqrt(x);  // It must keep rising where there is no root.
    }
  }
};

std::optional<RisingFunction> AsRisingFunction(const Instruction& op) {
  if (op.Is(Opcode::kSqrt) || op.Is(Opcode::kHypot)) return RisingFunction{Opcode::kSqrt};
  const bool shifts = op.Is(Opcode::kAdd) || op.Is(Opcode::kSubtract);
  if (!shifts && !op.Is(Opcode::kMultiply) && !op.Is(Opcode::kDivide)) return std::nullopt;
  const double constant = SplatFloat(*op.operand(1)).value_or(0);
  if (!IsModerate(constant) || (!shifts && constant < 0)) return std::nullopt;
  return RisingFunction{op.opcode, constant};
}

// The greatest x whose f(x) is below the bound, or also at it.
template <typename T>
double LastBelow(const RisingFunction& f, double bound, bool counts_equal) {
  T below = -0x1p64, above = 0x1p64;
  for (T middle = 0; middle != below && middle != above; middle = (below + above) / 2) {
    const T value = f.Of(middle);
    (value < bound || (counts_equal && value == bound) ? below : above) = middle;
  }
  return below;
}

Instruction* OperandOf(Builder& builder, const Instruction& function) {
  if (!function.Is(Opcode::kHypot)) return function.operand(0);
  const auto square = [&](Instruction* x) {
    return builder.Elementwise(Opcode::kMultiply, {x, x});
  };
  Instruction* first = square(function.operand(0));
  return builder.Elementwise(Opcode::kAdd, {first, square(function.operand(1))});
}

Instruction* Invert(Builder& builder, const Instruction& compare) {
  const Direction direction = compare.Get<Comparison>().direction;
  const Instruction& function = *compare.operand(0);
  const std::optional<double> bound = SplatFloat(*compare.operand(1));
  if (direction == Direction::kEq || direction == Direction::kNe || !bound || !IsModerate(*bound) ||
      IsNarrowFloat(function.type())) {
    return nullptr;
  }
  const std::optional<RisingFunction> f = AsRisingFunction(function);
  if (!f || (f->opcode == Opcode::kSqrt && *bound < 0)) return nullptr;
  const bool counts_equal = direction == Direction::kGt || direction == Direction::kLe;
  const double last = function.type() == ElementType::kF32
                          ? LastBelow<float>(*f, *bound, counts_equal)
                          : LastBelow<double>(*f, *bound, counts_equal);
  if (!IsModerate(last)) return nullptr;
  Instruction* x = OperandOf(builder, function);
  const bool asks_above = direction == Direction::kGt || direction == Direction::kGe;
  Instruction* result = builder.Compare(asks_above ? Direction::kGt : Direction::kLe, x,
                                        builder.Splat(x->shape, last));
  if (asks_above || !function.Is(Opcode::kSqrt)) return result;
  Instruction* has_root = builder.Compare(Direction::kGe, x, builder.Splat(x->shape, 0));
  return builder.Elementwise(Opcode::kAnd, {result, has_root});
}

}  // namespace

bool InvertComparisons(Module& module) {
  const UseCounts uses = CountUses(module);
  return Rewrite(module, [&](Builder& builder, Instruction& op) {
    return op.Is(Opcode::kCompare) && uses.lookup(op.operand(0)) == 1 ? Invert(builder, op)
                                                                      : nullptr;
  });
}

}  // namespace hlo2cpp
