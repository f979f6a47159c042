// Identities of elementwise ops. A splat constant goes on the right, where the other rules look.
#include <cmath>
#include <limits>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool IsSplat(const Instruction* value) { return SplatValue(*value) != nullptr; }

// Of two operands, the greater goes on the right: a constant, or else a size.
int PriorityOnTheRight(const Instruction* value) {
  return IsSplat(value) ? 2 : SplatExtent(*value) ? 1 : 0;
}

// Tells the two zeros apart.
bool IsFloatSplatOf(const Instruction& value, double wanted) {
  const auto splat = SplatFloat(value);
  return splat == wanted && std::signbit(*splat) == std::signbit(wanted);
}

bool IsAllOnes(const Instruction& value) {
  const Literal* splat = SplatValue(value);

  return splat != nullptr &&
         splat->GetBits(0) == llvm::maskTrailingOnes<uint64_t>(BitWidth(value.type()));
}

bool IsFloatIdentity(Opcode opcode, const Instruction& rhs) {
  switch (opcode) {
    case Opcode::kAdd:
      return IsFloatSplatOf(rhs, -0.0);  // -0 + 0 is 0.
    case Opcode::kSubtract:
      return IsFloatSplatOf(rhs, 0.0);
    case Opcode::kDivide:
    case Opcode::kMultiply:
    case Opcode::kPower:
      return IsFloatSplatOf(rhs, 1);
    case Opcode::kMaximum:
      return IsFloatSplatOf(rhs, -kInfinity);
    case Opcode::kMinimum:
      return IsFloatSplatOf(rhs, kInfinity);
    default:
      return false;
  }
}

bool IsIntegerIdentity(Opcode opcode, const Instruction& rhs) {
  switch (opcode) {
    case Opcode::kAdd:
    case Opcode::kOr:
    case Opcode::kShiftLeft:
    case Opcode::kShiftRightArithmetic:
    case Opcode::kShiftRightLogical:
    case Opcode::kSubtract:
    case Opcode::kXor:
      return SplatInteger(rhs) == 0;
    case Opcode::kDivide:
    case Opcode::kMultiply:
    case Opcode::kPower:
      return SplatInteger(rhs) == 1;
    case Opcode::kAnd:
      return IsAllOnes(rhs);
    case Opcode::kMaximum:
      return SplatInteger(rhs) == LowestInteger(rhs.type());
    default:
      return false;
  }
}

Direction Mirrored(Direction direction) {
  constexpr Direction kMirrored[] = {Direction::kEq, Direction::kNe, Direction::kGt,
                                     Direction::kGe, Direction::kLt, Direction::kLe};
  return kMirrored[static_cast<size_t>(direction)];
}

Direction Opposite(Direction direction) {
  constexpr Direction kOpposite[] = {Direction::kNe, Direction::kEq, Direction::kGe,
                                     Direction::kGt, Direction::kLe, Direction::kLt};
  return kOpposite[static_cast<size_t>(direction)];
}

Instruction* SplatOnTheLeft(Builder& builder, Instruction& op) {
  Instruction* lhs = op.operand(0);
  Instruction* rhs = op.operand(1);
  if (PriorityOnTheRight(lhs) <= PriorityOnTheRight(rhs)) return nullptr;
  if (op.Is(Opcode::kCompare)) {
    return builder.Compare(Mirrored(op.Get<Comparison>().direction), rhs, lhs);
  }
  return IsCommutative(op.opcode) ? builder.Clone(op, {rhs, lhs}) : nullptr;
}

Instruction* IdentityOperand(Builder& /*builder*/, Instruction& op) {
  const Instruction& rhs = *op.operand(1);
  const bool identity =
      IsFloat(rhs.type()) ? IsFloatIdentity(op.opcode, rhs) : IsIntegerIdentity(op.opcode, rhs);
  return identity ? op.operand(0) : nullptr;
}

Instruction* AbsorbingOperand(Builder& /*builder*/, Instruction& op) {
  Instruction* rhs = op.operand(1);
  if ((op.Is(Opcode::kAnd) || op.Is(Opcode::kMultiply)) && SplatInteger(*rhs) == 0) return rhs;
  return op.Is(Opcode::kOr) && IsAllOnes(*rhs) ? rhs : nullptr;
}

Instruction* EqualOperands(Builder& builder, Instruction& op) {
  Instruction* operand = op.operand(0);
  if (operand != op.operand(1)) return nullptr;
  if (op.Is(Opcode::kAnd) || op.Is(Opcode::kOr) || op.Is(Opcode::kMaximum) ||
      op.Is(Opcode::kMinimum)) {
    return operand;
  }
  if (IsFloat(operand->type())) return nullptr;
  if (op.Is(Opcode::kSubtract) || op.Is(Opcode::kXor)) return builder.Splat(op.shape, 0);
  if (!op.Is(Opcode::kCompare)) return nullptr;
  const Direction direction = op.Get<Comparison>().direction;
  return builder.SplatBits(op.shape, direction == Direction::kEq || direction == Direction::kLe ||
                                         direction == Direction::kGe);
}

Instruction* EqualityOfPreds(Builder& builder, Instruction& op) {
  if (!op.Is(Opcode::kCompare) || op.operand(0)->type() != ElementType::kPred) return nullptr;
  const Direction direction = op.Get<Comparison>().direction;
  if (direction != Direction::kEq && direction != Direction::kNe) return nullptr;
  Instruction* differ = builder.Elementwise(Opcode::kXor, op.operands);
  return direction == Direction::kNe ? differ : builder.Elementwise(Opcode::kNot, {differ});
}

// (x + 3) - 1 is x + 2, since integers wrap.
Instruction* IntegerOffsets(Builder& builder, Instruction& op) {
  Instruction* lhs = op.operand(0);
  const Literal* offset = SplatValue(*op.operand(1));
  if (!IsInteger(op.type()) || offset == nullptr) return nullptr;
  const auto add = [&](Instruction* base, uint64_t bits) {
    return builder.Elementwise(Opcode::kAdd, {base, builder.SplatBits(op.shape, bits)});
  };
  if (op.Is(Opcode::kSubtract)) return add(lhs, -offset->GetBits(0));
  if (!op.Is(Opcode::kAdd) || !lhs->Is(Opcode::kAdd) || !IsSplat(lhs->operand(1))) return nullptr;
  return add(lhs->operand(0), SplatValue(*lhs->operand(1))->GetBits(0) + offset->GetBits(0));
}

Instruction* NegatedTerm(Builder& builder, Instruction& op) {
  Instruction* lhs = op.operand(0);
  Instruction* rhs = op.operand(1);
  const bool adds = op.Is(Opcode::kAdd);
  if (!adds && !op.Is(Opcode::kSubtract)) return nullptr;
  if (rhs->Is(Opcode::kNegate)) {
    return builder.Elementwise(adds ? Opcode::kSubtract : Opcode::kAdd, {lhs, rhs->operand(0)});
  }
  if (!adds || !lhs->Is(Opcode::kNegate)) return nullptr;
  return builder.Elementwise(Opcode::kSubtract, {rhs, lhs->operand(0)});
}

Instruction* DivisionByPowerOfTwo(Builder& builder, Instruction& op) {
  const auto divisor = SplatFloat(*op.operand(1));
  if (!op.Is(Opcode::kDivide) || !divisor) return nullptr;
  int exponent = 0;
  const bool is_power = std::abs(std::frexp(*divisor, &exponent)) == 0.5;
  const int normal_exponents = (1 << (Info(op.type()).exponent_bits - 1)) - 2;
  if (!is_power || std::abs(exponent - 1) > normal_exponents) return nullptr;
  return builder.Elementwise(Opcode::kMultiply,
                             {op.operand(0), builder.Splat(op.shape, 1 / *divisor)});
}

// Both replacements are the correctly rounded power.
Instruction* SquareOrReciprocal(Builder& builder, Instruction& op) {
  if (!op.Is(Opcode::kPower)) return nullptr;
  Instruction* base = op.operand(0);
  const auto exponent = SplatFloat(*op.operand(1));
  if (exponent == 2) return builder.Elementwise(Opcode::kMultiply, {base, base});
  if (exponent != -1) return nullptr;
  return builder.Elementwise(Opcode::kDivide, {builder.Splat(op.shape, 1), base});
}

// Unlike a square root, a half-integer power is positive at -0 and at -infinity.
Instruction* PowerBySquareRoot(Builder& builder, Instruction& op) {
  const auto exponent = SplatFloat(*op.operand(1));
  if (!op.Is(Opcode::kPower) || !exponent || IsNarrowFloat(op.type())) return nullptr;
  const double halves = 2 * std::abs(*exponent);
  if (halves != 1 && halves != 3) return nullptr;
  Instruction* base = op.operand(0);
  Instruction* size = builder.Elementwise(Opcode::kAbs, {base});
  Instruction* is_lowest =
      builder.Compare(Direction::kEq, base, builder.Splat(op.shape, -kInfinity));
  Instruction* root = builder.Elementwise(Opcode::kSqrt, {base});
  Instruction* power = builder.Select(is_lowest, size, builder.Elementwise(Opcode::kAbs, {root}));
  // Dividing twice keeps the results whose reciprocals are denormal.
  const Opcode apply = *exponent > 0 ? Opcode::kMultiply : Opcode::kDivide;
  if (*exponent < 0) power = builder.Elementwise(apply, {builder.Splat(op.shape, 1), power});
  return halves == 1 ? power : builder.Elementwise(apply, {power, size});
}

Instruction* SimplifyUnary(Builder& builder, Instruction& op) {
  Instruction* operand = op.operand(0);
  if ((op.Is(Opcode::kNegate) || op.Is(Opcode::kNot)) && operand->Is(op.opcode)) {
    return operand->operand(0);
  }
  if (op.Is(Opcode::kAbs) && operand->Is(Opcode::kAbs)) return operand;
  if (op.Is(Opcode::kNot) && operand->Is(Opcode::kCompare)) {
    const Direction direction = operand->Get<Comparison>().direction;
    const bool orders = direction != Direction::kEq && direction != Direction::kNe;
    if (orders && IsFloat(operand->operand(0)->type())) return nullptr;  // NaN is in no order.
    return builder.Compare(Opposite(direction), operand->operand(0), operand->operand(1));
  }
  return nullptr;
}

Instruction* SimplifySelect(Builder& builder, Instruction& select) {
  Instruction* condition = select.operand(0);
  Instruction* on_true = select.operand(1);
  Instruction* on_false = select.operand(2);
  if (const auto known = SplatInteger(*condition)) return *known != 0 ? on_true : on_false;
  if (on_true == on_false) return on_true;
  if (condition->Is(Opcode::kNot)) return builder.Select(condition->operand(0), on_false, on_true);
  if (select.type() != ElementType::kPred) return nullptr;
  if (SplatInteger(*on_true) == 1) return builder.Elementwise(Opcode::kOr, {condition, on_false});
  if (SplatInteger(*on_false) == 0) return builder.Elementwise(Opcode::kAnd, {condition, on_true});
  return nullptr;
}

}  // namespace

Instruction* SimplifyArithmetic(Builder& builder, Instruction& instruction) {
  if (!IsElementwise(instruction.opcode)) return nullptr;
  if (instruction.Is(Opcode::kSelect)) return SimplifySelect(builder, instruction);
  if (instruction.operands.size() == 1) return SimplifyUnary(builder, instruction);
  if (instruction.operands.size() != 2) return nullptr;
  return FirstThatFits(
      {SplatOnTheLeft, IdentityOperand, AbsorbingOperand, EqualOperands, EqualityOfPreds,
       IntegerOffsets, NegatedTerm, DivisionByPowerOfTwo, SquareOrReciprocal, PowerBySquareRoot},
      builder, instruction);
}

}  // namespace hlo2cpp
