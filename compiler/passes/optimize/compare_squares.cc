#include "compiler/passes/optimize/compare_squares.h"

#include <cmath>
#include <limits>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// Between these, a square that overflows or underflows is far from the bound's, even in f32.
constexpr double kSmallestBound = 0x1p-40;
constexpr double kLargestBound = 0x1p40;

// Several numbers have `root` for their rounded square root. Returns the last of them on the way
// to `direction`.
template <typename T>
double OutermostSquare(T root, T direction) {
  T square = root * root;
  while (std::sqrt(std::nextafter(square, direction)) == root) {
    square = std::nextafter(square, direction);
  }
  return square;
}

Instruction* CompareRadicand(Builder& builder, Direction direction, Instruction* radicand,
                             double bound) {
  const bool equal_is_below = direction == Direction::kGt || direction == Direction::kLe;
  const float side = equal_is_below ? std::numeric_limits<float>::infinity() : 0;
  const double threshold = radicand->type() == ElementType::kF32
                               ? OutermostSquare(static_cast<float>(bound), side)
                               : OutermostSquare<double>(bound, side);
  Instruction* result =
      builder.Compare(direction, radicand, builder.Splat(radicand->shape, threshold));
  if (direction == Direction::kGt || direction == Direction::kGe) return result;
  Instruction* has_root =
      builder.Compare(Direction::kGe, radicand, builder.Splat(radicand->shape, 0));
  return builder.Elementwise(Opcode::kAnd, {result, has_root});
}

Instruction* CompareSumOfSquares(Builder& builder, Direction direction, const Instruction& hypot,
                                 double bound) {
  const auto square = [&](Instruction* x) {
    return builder.Elementwise(Opcode::kMultiply, {x, x});
  };
  Instruction* first = square(hypot.operand(0));
  Instruction* second = square(hypot.operand(1));
  Instruction* sum = builder.Elementwise(Opcode::kAdd, {first, second});
  return builder.Compare(direction, sum, builder.Splat(hypot.shape, bound * bound));
}

bool CompareSquaresIn(Computation& computation) {
  const auto uses = CountUses(computation);
  return Rewrite(computation, [&](Builder& builder, Instruction& compare) -> Instruction* {
    if (!compare.Is(Opcode::kCompare)) return nullptr;
    const Direction direction = compare.Get<Comparison>().direction;
    const Instruction& root = *compare.operand(0);
    const double bound = SplatFloat(*compare.operand(1)).value_or(0);
    const bool is_moderate = kSmallestBound <= bound && bound <= kLargestBound;
    if (direction == Direction::kEq || direction == Direction::kNe || !is_moderate ||
        IsNarrowFloat(root.type()) || uses.lookup(&root) != 1) {
      return nullptr;
    }
    if (root.Is(Opcode::kSqrt)) return CompareRadicand(builder, direction, root.operand(0), bound);
    return root.Is(Opcode::kHypot) ? CompareSumOfSquares(builder, direction, root, bound) : nullptr;
  });
}

}  // namespace

bool CompareSquares(Module& module) {
  bool changed = false;
  for (const auto& computation : module.computations) changed |= CompareSquaresIn(*computation);
  return changed;
}

}  // namespace hlo2cpp
