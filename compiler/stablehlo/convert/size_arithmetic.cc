#include "compiler/stablehlo/convert/size_arithmetic.h"

#include <cstdint>
#include <memory>
#include <utility>

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/size_limits.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

constexpr int64_t kMostElements = 2 * kMaxRank;  // Paddings come in pairs.
// Bounds are not known yet. A step that would overflow below this size is left to run as written.
constexpr int64_t kLargeSize = int64_t{1} << 24;

bool IsShort(const Shape& shape) {
  return shape.is_array() && (IsInteger(shape.type()) || shape.type() == ElementType::kPred) &&
         shape.is_static() && shape.element_count().value() <= kMostElements;
}

bool CannotOverflow(Extent value, ElementType type) {
  if (!value.is_static()) {
    return Magnitude(value, kLargeSize) <= static_cast<uint64_t>(HighestInteger(type));
  }
  return value.value() >= LowestInteger(type) && value.value() <= HighestInteger(type);
}

Extent Clamped(Extent least, Extent x, Extent most) { return Min(Max(x, least), most); }
Extent SignOf(Extent x) { return Clamped(-1, x, 1); }

// 1 where it holds, and 0 elsewhere.
Extent Indicator(Direction direction, Extent a, Extent b) {
  const Extent less = Clamped(0, b - a, 1), greater = Clamped(0, a - b, 1);
  // clang-format off
  switch (direction) {
    case Direction::kEq: return 1 - less - greater;
    case Direction::kNe: return less + greater;
    case Direction::kLt: return less;
    case Direction::kLe: return 1 - greater;
    case Direction::kGt: return greater;
    case Direction::kGe: return 1 - less;
  }
  // clang-format on
  llvm_unreachable("an unknown direction");
}

// Nothing unless the divisor has one sign at all sizes.
std::optional<Extent> FlooredQuotient(Extent a, Extent b) {
  if (b != 0 && b.min() >= 0) return FloorDiv(a, b);
  return b.max() < 0 ? std::optional(FloorDiv(-a, -b)) : std::nullopt;
}

std::optional<Extent> TruncatedQuotient(Extent a, Extent b) {
  const Extent size = b.min() >= 0 ? b : -b;
  if (size == 0 || size.min() < 0) return std::nullopt;
  return (FloorDiv(Max(a, 0), size) - FloorDiv(Max(-a, 0), size)) * (size == b ? 1 : -1);
}

std::optional<Extent> Sum(Extent a, std::optional<Extent> b) {
  return b ? std::optional(a + *b) : std::nullopt;
}

std::optional<Extent> Rest(Extent a, Extent b, std::optional<Extent> quotient) {
  return quotient ? Sum(a, LimitedProduct(-*quotient, b)) : std::nullopt;
}

std::optional<Extent> ApplyToPred(const Instruction& op, const Extents& x) {
  // clang-format off
  switch (op.opcode) {
    case Opcode::kAnd:     return LimitedProduct(x[0], x[1]);
    case Opcode::kCompare: return Indicator(op.Get<Comparison>().direction, x[0], x[1]);
    case Opcode::kConvert: return Indicator(Direction::kNe, x[0], 0);
    case Opcode::kNot:     return 1 - x[0];
    case Opcode::kOr:      return Sum(x[0] + x[1], LimitedProduct(-x[0], x[1]));
    default:               return std::nullopt;
  }
  // clang-format on
}

std::optional<Extent> ApplyToIntegers(const Instruction& op, const Extents& x) {
  // clang-format off
  switch (op.opcode) {
    case Opcode::kAbs:       return Max(x[0], -x[0]);
    case Opcode::kAdd:       return x[0] + x[1];
    case Opcode::kClamp:     return Clamped(x[0], x[1], x[2]);
    case Opcode::kConvert:   return x[0];
    case Opcode::kDivide:    return TruncatedQuotient(x[0], x[1]);
    case Opcode::kMaximum:   return Max(x[0], x[1]);
    case Opcode::kMinimum:   return Min(x[0], x[1]);
    case Opcode::kMultiply:  return LimitedProduct(x[0], x[1]);
    case Opcode::kNegate:    return -x[0];
    case Opcode::kRemainder: return Rest(x[0], x[1], TruncatedQuotient(x[0], x[1]));
    case Opcode::kSelect:    return Sum(x[2], LimitedProduct(x[0], x[1] - x[2]));
    case Opcode::kSign:      return SignOf(x[0]);
    case Opcode::kSubtract:  return x[0] - x[1];
    default:                 return std::nullopt;
  }
  // clang-format on
}

// Whether `result` may stand for the op, given that the values `x` may for its operands.
bool StaysPlain(const Instruction& op, const Extents& x, Extent result) {
  // These give the same bits whether their operands have wrapped round or not.
  const bool wraps_alike =
      op.Is(Opcode::kAdd) || op.Is(Opcode::kSubtract) || op.Is(Opcode::kMultiply) ||
      op.Is(Opcode::kNegate) ||
      (op.Is(Opcode::kConvert) && BitWidth(op.type()) <= BitWidth(op.operand(0)->type()));
  if (wraps_alike) return result.is_static() || Magnitude(result) <= kLargeSize;
  for (const auto [value, operand] : llvm::zip(x, op.operands)) {
    if (!CannotOverflow(value, operand->type())) return false;
  }
  if (op.Is(Opcode::kDivide) || op.Is(Opcode::kRemainder))
    return x[1].min() > 0 && (x[0].min() >= 0 || result.is_static());
  if (op.Is(Opcode::kSelect)) return x[0].is_static();
  return result.is_static() || (op.type() != ElementType::kPred && !op.Is(Opcode::kSign));
}

Attributes ScalarAttributes(ElementType type, Extent value) {
  if (!value.is_static()) return SizeValue{value};
  return ConstantValue{
      std::make_shared<const Literal>(Literal::ScalarFromBits(type, value.value()))};
}

Opcode ScalarOpcode(Extent value) { return value.is_static() ? Opcode::kConstant : Opcode::kSize; }

}  // namespace

void SizeArithmetic::Follow(const Instruction& op) {
  const ElementType type = op.type();
  const bool is_followed =
      type == ElementType::kS32 || type == ElementType::kS64 || type == ElementType::kPred;
  if (!is_followed || !IsShort(op.shape) || known_.count(&op) != 0) return;
  std::optional<KnownArray> array;
  if (op.Is(Opcode::kSelect)) array = OfFlooredDivision(op);
  if (op.Is(Opcode::kSelect) && !array) array = OfExtremum(op);
  if (!array) array = IsElementwise(op.opcode) ? OfElementwise(op) : OfMovement(op);
  const auto is_usable = [&](Extent value) {
    return IsWithinLimits(value) && (!value.is_static() || CannotOverflow(value, type));
  };
  if (array && llvm::all_of(array->elements, is_usable)) known_[&op] = std::move(*array);
}

std::optional<KnownArray> SizeArithmetic::Find(const Instruction& op) const {
  if (const auto found = known_.find(&op); found != known_.end()) return found->second;
  if (const auto* size = op.GetIf<SizeValue>()) return KnownArray{{size->extent}};
  const Literal* literal = op.literal();
  if (op.Is(Opcode::kBroadcast) && op.operands.size() == 1) literal = SplatValue(op);
  if (literal == nullptr || !IsShort(op.shape)) return std::nullopt;
  KnownArray array;
  for (int64_t i = 0; i < op.shape.element_count().value(); ++i)
    array.elements.push_back(literal->GetInteger(i % literal->size()));
  return array;
}

std::optional<Extent> SizeArithmetic::FindScalar(const Instruction& op) const {
  const std::optional<KnownArray> array = op.shape.rank() == 0 ? Find(op) : std::nullopt;
  return array ? std::optional(array->elements[0]) : std::nullopt;
}

std::optional<KnownArray> SizeArithmetic::OfMovement(const Instruction& op) const {
  if (op.Is(Opcode::kGetDimensionSize))
    return KnownArray{{op.operand(0)->shape.dim(op.dimensions()[0])}};
  KnownArray joined;
  for (const Instruction* operand : op.operands) {
    const std::optional<KnownArray> part = Find(*operand);
    if (!part) return std::nullopt;
    joined.elements.append(part->elements);
    joined.is_plain &= part->is_plain;
  }
  Extents& elements = joined.elements;
  const auto count = static_cast<size_t>(op.shape.element_count().value());
  if (op.Is(Opcode::kReshape) || (op.Is(Opcode::kConcatenate) && op.dimensions()[0] == 0))
    return joined;
  if (op.Is(Opcode::kBroadcast) && elements.size() == 1)
    return KnownArray{Extents(count, elements[0]), joined.is_plain};
  if (op.Is(Opcode::kBroadcast) && elements.size() == count && llvm::is_sorted(op.dimensions()))
    return joined;
  const auto* bounds = op.GetIf<SliceBounds>();
  if (bounds == nullptr || op.shape.rank() != 1 || !bounds->starts.is_static()) return std::nullopt;
  Dims positions = AllDims(static_cast<int64_t>(count));
  for (int64_t& i : positions) i = bounds->starts[0].value() + i * bounds->strides[0];
  return KnownArray{Pick(elements, positions), joined.is_plain};
}

std::optional<KnownArray> SizeArithmetic::OfElementwise(const Instruction& op) const {
  KnownArray result;
  llvm::SmallVector<Extents, 3> operands;
  for (const Instruction* operand : op.operands) {
    const std::optional<KnownArray> array = Find(*operand);
    if (!array || !llvm::all_of(array->elements, [](Extent x) { return IsWithinLimits(x); }) ||
        (operand->type() == ElementType::kU64 && !op.Is(Opcode::kConvert)))
      return std::nullopt;
    operands.push_back(array->elements);
    result.is_plain &= array->is_plain;
  }
  for (int64_t i = 0; i < op.shape.element_count().value(); ++i) {
    Extents x;
    for (const Extents& operand : operands) x.push_back(operand[i % operand.size()]);
    const std::optional<Extent> value =
        op.type() == ElementType::kPred ? ApplyToPred(op, x) : ApplyToIntegers(op, x);
    if (!value) return std::nullopt;
    result.elements.push_back(*value);
    result.is_plain &= StaysPlain(op, x, *value);
  }
  return result;
}

bool SizeArithmetic::Compares(const Instruction& op, Direction direction, std::optional<Extent> lhs,
                              std::optional<Extent> rhs) const {
  const Instruction* pred = &op;
  // JAX may write `p` as `convert(p != false)`.
  if (pred->Is(Opcode::kConvert)) pred = pred->operand(0);
  const auto matches = [&](Direction wanted, std::optional<Extent> a, std::optional<Extent> b) {
    return pred->Is(Opcode::kCompare) && pred->Get<Comparison>().direction == wanted && a && b &&
           FindScalar(*pred->operand(0)) == a && FindScalar(*pred->operand(1)) == b;
  };
  if (matches(direction, lhs, rhs)) return true;
  if (!pred->Is(Opcode::kCompare) || !matches(Direction::kNe, FindScalar(*pred->operand(0)), 0))
    return false;
  pred = pred->operand(0);
  return matches(direction, lhs, rhs);
}

// StableHLO's division rounds towards zero, so JAX writes `a // b` and `a % b` as
//
//   select(sign(a) != sign(b) && r != 0, q - 1, q)
//   select((r < 0) != (b < 0) && r != 0, r + b, r)
//
// where q and r are StableHLO's quotient and remainder. Followed step by step, these would give
// the right values in a form that equals no other.
std::optional<KnownArray> SizeArithmetic::OfFlooredDivision(const Instruction& select) const {
  const Instruction &condition = *select.operand(0), &division = *select.operand(2);
  const bool is_quotient = division.Is(Opcode::kDivide);
  const std::optional<Extent> truncated = FindScalar(division);
  if ((!is_quotient && !division.Is(Opcode::kRemainder)) || !condition.Is(Opcode::kAnd) ||
      !truncated)
    return std::nullopt;
  const KnownArray dividend = *Find(*division.operand(0)), divisor = *Find(*division.operand(1));
  const Extent a = dividend.elements[0], b = divisor.elements[0];
  const std::optional<Extent> r = Rest(a, b, TruncatedQuotient(a, b));
  const Instruction& signs = *condition.operand(0);
  const bool matches =
      r && Compares(*condition.operand(1), Direction::kNe, r, 0) &&
      FindScalar(*select.operand(1)) == *truncated + (is_quotient ? -1 : b) &&
      (is_quotient ? Compares(signs, Direction::kNe, SignOf(a), SignOf(b))
                   : Compares(signs, Direction::kNe, Indicator(Direction::kLt, *r, 0),
                              Indicator(Direction::kLt, b, 0)));
  std::optional<Extent> value = matches ? FlooredQuotient(a, b) : std::nullopt;
  if (!is_quotient) value = Rest(a, b, value);
  if (!value) return std::nullopt;
  return KnownArray{{*value},
                    dividend.is_plain && divisor.is_plain && (b.min() > 0 || b.max() < 0) &&
                        CannotOverflow(a, select.type()) && CannotOverflow(b, select.type())};
}

// select(a < b, a, b), and the like.
std::optional<KnownArray> SizeArithmetic::OfExtremum(const Instruction& select) const {
  const Instruction& condition = *select.operand(0);
  const std::optional<Extent> a = FindScalar(*select.operand(1)),
                              b = FindScalar(*select.operand(2));
  if (!condition.Is(Opcode::kCompare) || !FindScalar(condition)) return std::nullopt;
  const auto asks_if_less = [&](std::optional<Extent> x, std::optional<Extent> y) {
    return Compares(condition, Direction::kLt, x, y) || Compares(condition, Direction::kLe, x, y) ||
           Compares(condition, Direction::kGt, y, x) || Compares(condition, Direction::kGe, y, x);
  };
  if (!asks_if_less(a, b) && !asks_if_less(b, a)) return std::nullopt;
  const auto is_plain = [&](const Instruction* operand) {
    return Find(*operand)->is_plain && CannotOverflow(*FindScalar(*operand), operand->type());
  };
  return KnownArray{{asks_if_less(a, b) ? Min(*a, *b) : Max(*a, *b)},
                    select.type() != ElementType::kPred &&
                        llvm::all_of(condition.operands, is_plain) &&
                        llvm::all_of(llvm::drop_begin(select.operands), is_plain)};
}

Instruction* SizeArithmetic::Rebuild(Builder& builder, const Instruction& op) {
  if (op.operands.empty()) return builder.Clone(op, {});
  const KnownArray array = *Find(op);
  builder.set_origin(op.origin);
  llvm::SmallVector<Instruction*> parts;
  for (const Extent value : array.elements) {
    Instruction* scalar =
        builder.Add(ScalarOpcode(value), Shape(op.type()), {}, ScalarAttributes(op.type(), value));
    if (op.shape.rank() == 0) return scalar;
    parts.push_back(builder.Reshape(scalar, {1}));
  }
  Instruction* copy = parts.empty()
                          ? builder.SplatBits(op.shape, 0)
                          : builder.Reshape(builder.Concatenate(parts, 0), op.shape.dims());
  known_[copy] = array;
  return copy;
}

void SizeArithmetic::ReplaceScalars(Module& module) const {
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      const auto found = known_.find(op.get());
      if (found == known_.end() || !found->second.is_plain || op->shape.rank() != 0) continue;
      const Extent value = found->second.elements[0];
      op->opcode = ScalarOpcode(value);
      op->attributes = ScalarAttributes(op->type(), value);
      op->operands.clear();
    }
  }
}

}  // namespace hlo2cpp::stablehlo
