#include "compiler/passes/normalize/sort_keys.h"

#include <algorithm>
#include <utility>

#include "compiler/passes/rewriting/lift.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// One comparison of f(a) with f(b).
struct Criterion {
  const Instruction* compare;
  const Instruction* function;  // f(a).
  bool descending;
};

using Criteria = llvm::SmallVector<Criterion, 2>;

// Whether `of_b` computes from the odd parameters what `of_a` computes from the even ones.
bool Mirrors(const Instruction* of_a, const Instruction* of_b) {
  using Pair = std::pair<const Instruction*, const Instruction*>;
  llvm::SmallVector<Pair> pending = {{of_a, of_b}};
  llvm::DenseSet<Pair> seen;
  while (!pending.empty()) {
    const auto [left, right] = pending.pop_back_val();
    if (!seen.insert({left, right}).second) continue;
    if (left->opcode != right->opcode || left->shape != right->shape) return false;
    if (left->Is(Opcode::kParameter)) {
      const int64_t number = left->Get<ParameterNumber>().number;
      if (number % 2 != 0 || right->Get<ParameterNumber>().number != number + 1) return false;
    } else if (!(left->attributes == right->attributes)) {
      return false;
    }
    for (const auto [x, y] : llvm::zip(left->operands, right->operands)) pending.emplace_back(x, y);
  }
  return true;
}

std::optional<Criterion> MatchCriterion(const Instruction& compare) {
  if (!compare.Is(Opcode::kCompare)) return std::nullopt;
  const Direction direction = compare.Get<Comparison>().direction;
  if (direction != Direction::kLt && direction != Direction::kGt) return std::nullopt;
  const bool is_greater = direction == Direction::kGt;
  const Instruction* lhs = compare.operand(0);
  const Instruction* rhs = compare.operand(1);
  if (Mirrors(lhs, rhs)) return Criterion{&compare, lhs, is_greater};
  if (Mirrors(rhs, lhs)) return Criterion{&compare, rhs, !is_greater};
  return std::nullopt;
}

// Whether `tie` holds just when the criterion finds its two sides equal.
bool IsTie(const Instruction& tie, const Criterion& criterion) {
  if (!tie.Is(Opcode::kCompare) || tie.Get<Comparison>().direction != Direction::kEq) return false;
  const bool is_swapped = criterion.function != criterion.compare->operand(0);
  return llvm::any_of(std::initializer_list<int>{0, 1}, [&](int side) {
    return Mirrors(tie.operand(side), criterion.compare->operand(is_swapped ? 0 : 1)) &&
           Mirrors(criterion.function, tie.operand(1 - side));
  });
}

// Matches `criterion or (tie and rest)`, with the operands in any order. Returns the rest.
const Instruction* PeelCriterion(const Instruction& order, Criteria& criteria) {
  if (!order.Is(Opcode::kOr)) return nullptr;
  for (const int i : {0, 1}) {
    const std::optional<Criterion> criterion = MatchCriterion(*order.operand(i));
    const Instruction& otherwise = *order.operand(1 - i);
    if (!criterion || !otherwise.Is(Opcode::kAnd)) continue;
    for (const int j : {0, 1}) {
      if (!IsTie(*otherwise.operand(j), *criterion)) continue;
      criteria.push_back(*criterion);
      return otherwise.operand(1 - j);
    }
  }
  return nullptr;
}

// Most significant first; none if the comparator has another form.
Criteria MatchCriteria(const Computation& comparator) {
  Criteria criteria;
  const Instruction* order = comparator.root;
  while (const Instruction* rest = PeelCriterion(*order, criteria)) order = rest;
  const std::optional<Criterion> last = MatchCriterion(*order);
  if (!last) return {};
  criteria.push_back(*last);
  return criteria;
}

// Of the result of AscendingBits.
int KeyWidth(ElementType type) { return type == ElementType::kPred ? 8 : BitWidth(type); }

}  // namespace

Expr AscendingBits(Expr x) {
  const int width = KeyWidth(x.type());
  if (IsFloat(x.type())) x = TotalOrderKey(x);
  if (!IsSigned(x.type())) return x.Convert(UnsignedType(width));
  const Expr bits = x.Bitcast(UnsignedType(width));
  return bits ^ bits.SplatBits(uint64_t{1} << (width - 1));
}

Expr WidenToKey(Expr bits) {
  return bits.Convert(UnsignedType(std::max(BitWidth(bits.type()), 32)));
}

std::optional<Expr> BuildSortKeys(Builder& b, const Computation& comparator,
                                  Builder::Operands operands) {
  const Criteria criteria = MatchCriteria(comparator);
  int total_width = 0;
  for (const Criterion& criterion : criteria) total_width += KeyWidth(criterion.function->type());
  if (criteria.empty() || total_width > 64) return std::nullopt;

  llvm::SmallVector<Instruction*> arguments;
  for (Instruction* operand : operands) arguments.append(2, operand);
  const auto lifted = LiftEach(b, comparator, arguments);
  std::optional<Expr> keys;
  for (const Criterion& criterion : criteria) {
    Expr value(b, lifted.lookup(criterion.function));
    // IEEE's order ties the two zeros. It does not order NaN, so any place for that will do.
    if (IsFloat(value.type())) value = Select(value == 0, 0, value);
    const Expr bits = criterion.descending ? ~AscendingBits(value) : AscendingBits(value);
    const Expr field = bits.Convert(total_width > 32 ? ElementType::kU64 : ElementType::kU32);
    keys = keys ? (*keys << BitWidth(bits.type())) | field : field;
  }
  return keys;
}

}  // namespace hlo2cpp
