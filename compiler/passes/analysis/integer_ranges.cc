#include "compiler/passes/analysis/integer_ranges.h"

#include <algorithm>

#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using KnownRange = std::optional<IntegerRange>;

bool HasRange(const Shape& shape) {
  return shape.is_array() && (IsInteger(shape.type()) || shape.type() == ElementType::kPred);
}

// Longer expressions seldom prove anything, and products would square their length.
constexpr int64_t kMaxComplexity = 8;

// Whether sums of it cannot overflow, as those of the ends of s64 would.
bool IsModerate(Extent value) { return Holds(ElementType::kS64, value); }

KnownRange RangeOfLiteral(const Literal* literal) {
  if (literal == nullptr || literal->size() == 0) return std::nullopt;
  IntegerRange range{literal->GetInteger(0), literal->GetInteger(0)};
  for (int64_t i = 1; i < literal->size(); ++i) {
    const int64_t value = literal->GetInteger(i);
    range = Union(range, {value, value});
  }
  return range;
}

// For a function that is monotonic in each argument, and gives nothing if it overflows.
template <typename Function>
KnownRange AtCorners(IntegerRange a, IntegerRange b, Function function) {
  KnownRange range;
  for (const int64_t x : {a.min, a.max}) {
    for (const int64_t y : {b.min, b.max}) {
      const auto value = function(x, y);
      if (!value) return std::nullopt;
      range = Union(range.value_or(IntegerRange{*value, *value}), {*value, *value});
    }
  }
  return range;
}

// Union, for bounds.
Bounds Spanning(Bounds a, Bounds b) { return {Min(a.min, b.min), Max(a.max, b.max)}; }

// For an op that does not wrap.
std::optional<Bounds> BoundsOfBinary(Opcode opcode, Bounds a, Bounds b) {
  const bool are_natural = a.min.min() >= 0 && b.min.min() >= 0;
  switch (opcode) {
    case Opcode::kAdd:
      return Bounds{a.min + b.min, a.max + b.max};
    case Opcode::kSubtract:
      return Bounds{a.min - b.max, a.max - b.min};
    case Opcode::kMultiply:
      if (b.min == b.max && b.min.min() >= 0) return Bounds{a.min * b.min, a.max * b.min};
      if (b.min == b.max && b.min.max() <= 0) return Bounds{a.max * b.min, a.min * b.min};
      if (!are_natural) return std::nullopt;
      return Bounds{a.min * b.min, a.max * b.max};
    case Opcode::kDivide:
      if (!are_natural || b.min.min() < 1 || b.max.min() < 1) return std::nullopt;
      return Bounds{FloorDiv(a.min, b.max), FloorDiv(a.max, b.min)};
    case Opcode::kRemainder:
      if (!are_natural || b.min.min() < 1) return std::nullopt;
      return Bounds{0, Min(a.max, b.max - 1)};
    case Opcode::kMaximum:
      return Bounds{Max(a.min, b.min), Max(a.max, b.max)};
    case Opcode::kMinimum:
      return Bounds{Min(a.min, b.min), Min(a.max, b.max)};
    default:
      return std::nullopt;
  }
}

IntegerRange Truth(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

IntegerRange RangeOfComparison(Direction direction, Bounds a, Bounds b) {
  const bool equal = a.min == b.max && a.max == b.min;
  const bool below = StaysBelow(a, b, /*may_meet=*/false),
             at_most = StaysBelow(a, b, /*may_meet=*/true);
  const bool above = StaysBelow(b, a, /*may_meet=*/false),
             at_least = StaysBelow(b, a, /*may_meet=*/true);
  switch (direction) {
    case Direction::kEq:
      return Truth(equal, below || above);
    case Direction::kNe:
      return Truth(below || above, equal);
    case Direction::kLt:
      return Truth(below, at_least);
    case Direction::kLe:
      return Truth(at_most, above);
    case Direction::kGt:
      return Truth(above, at_most);
    case Direction::kGe:
      return Truth(at_least, below);
  }
  llvm_unreachable("unknown direction");
}

KnownRange RangeOfShift(Opcode opcode, ElementType type, IntegerRange a, IntegerRange count) {
  if (count.min < 0 || count.max >= std::min(BitWidth(type), 63)) return std::nullopt;
  if (opcode == Opcode::kShiftLeft) {
    return AtCorners(a, {int64_t{1} << count.min, int64_t{1} << count.max},
                     llvm::checkedMul<int64_t>);
  }
  // The two right shifts differ where the top bit is set.
  if (a.min < 0 || a.max > llvm::maxIntN(BitWidth(type))) {
    if ((opcode == Opcode::kShiftRightArithmetic) != IsSigned(type)) return std::nullopt;
  }
  return AtCorners(a, count, [](int64_t x, int64_t y) { return std::optional(x >> y); });
}

}  // namespace

bool StaysBelow(Bounds a, Bounds b, bool may_meet) {
  if (!IsModerate(a.max) || !IsModerate(b.min)) {
    const int64_t greatest = a.max.max(), least = b.min.min();
    return may_meet ? greatest <= least : greatest < least;
  }
  return may_meet ? IsAtMost(a.max, b.min) : IsLess(a.max, b.min);
}

KnownRange RangeOfBinary(Opcode opcode, ElementType type, IntegerRange a, IntegerRange b) {
  switch (opcode) {
    case Opcode::kAdd:
      return AtCorners(a, b, llvm::checkedAdd<int64_t>);
    case Opcode::kSubtract:
      return AtCorners(a, b, llvm::checkedSub<int64_t>);
    case Opcode::kMultiply:
      return AtCorners(a, b, llvm::checkedMul<int64_t>);
    case Opcode::kDivide:
      if (b.min <= 0) return std::nullopt;
      return AtCorners(a, b, [](int64_t x, int64_t y) { return std::optional(x / y); });
    case Opcode::kRemainder:
      if (b.min <= 0) return std::nullopt;
      return IntegerRange{std::clamp<int64_t>(a.min, 1 - b.max, 0),
                          std::clamp<int64_t>(a.max, 0, b.max - 1)};
    case Opcode::kMaximum:
      return IntegerRange{std::max(a.min, b.min), std::max(a.max, b.max)};
    case Opcode::kMinimum:
      return IntegerRange{std::min(a.min, b.min), std::min(a.max, b.max)};
    case Opcode::kAnd:
      if (a.min < 0 && b.min < 0) return std::nullopt;
      return IntegerRange{0, std::min(a.min < 0 ? b.max : a.max, b.min < 0 ? a.max : b.max)};
    case Opcode::kShiftLeft:
    case Opcode::kShiftRightArithmetic:
    case Opcode::kShiftRightLogical:
      return RangeOfShift(opcode, type, a, b);
    case Opcode::kOr:
    case Opcode::kXor:
      if (a.min < 0 || b.min < 0) return std::nullopt;
      return IntegerRange{0, static_cast<int64_t>(llvm::NextPowerOf2(a.max | b.max) - 1)};
    default:
      return std::nullopt;
  }
}

IntegerRanges::IntegerRanges(const Module& module) {
  for (const auto& computation : llvm::reverse(module.computations)) {
    for (const auto& op : computation->instructions) {
      if (op->GetIf<FlatOperands>() != nullptr) BoundParameters(*op);
      if (!HasRange(op->shape)) continue;
      const KnownRange range = Infer(*op);
      if (!range || !range->Fits(op->type())) continue;
      ranges_[op.get()] = *range;
      if (const std::optional<Bounds> bounds = InferBySizes(*op)) Note(*op, *bounds);
    }
  }
}

KnownRange IntegerRanges::Of(const Instruction& value) const {
  if (const auto known = ranges_.find(&value); known != ranges_.end()) return known->second;
  if (!HasRange(value.shape) || value.type() == ElementType::kU64) return std::nullopt;
  return IntegerRange::Of(value.type());
}

std::optional<Bounds> IntegerRanges::BoundsOf(const Instruction& value) const {
  if (const auto known = bounds_.find(&value); known != bounds_.end()) return known->second;
  const KnownRange range = Of(value);
  return range ? std::optional(Bounds{range->min, range->max}) : std::nullopt;
}

void IntegerRanges::Note(const Instruction& value, Bounds bounds) {
  if (bounds.is_static() || bounds.min.complexity() + bounds.max.complexity() > kMaxComplexity ||
      !IsModerate(bounds.min) || !IsModerate(bounds.max))
    return;
  bounds_[&value] = bounds;
  // Sizes may cancel, as in n - i. The ends cross only if there is never an element.
  IntegerRange& range = ranges_[&value];
  range.min = std::clamp(bounds.min.min(), range.min, range.max);
  range.max = std::clamp(bounds.max.max(), range.min, range.max);
}

// Takes an op that is known not to wrap.
std::optional<Bounds> IntegerRanges::InferBySizes(const Instruction& op) const {
  if (const auto* size = op.GetIf<SizeValue>()) return Bounds{size->extent, size->extent};
  if (op.Is(Opcode::kIota)) return Bounds{0, op.shape.dim(op.dimensions()[0]) - 1};

  llvm::ArrayRef<Instruction*> sources = op.operands;
  const size_t moved = MovedOperandCount(op);
  if (moved > 0) sources = sources.take_front(moved);
  if (op.Is(Opcode::kSelect)) sources = sources.drop_front();
  if (llvm::none_of(sources, [&](const Instruction* each) { return bounds_.count(each) != 0; }))
    return std::nullopt;
  llvm::SmallVector<Bounds, 2> all;
  for (const Instruction* source : sources) {
    const std::optional<Bounds> bounds = BoundsOf(*source);
    if (!bounds || !IsModerate(bounds->min) || !IsModerate(bounds->max)) return std::nullopt;
    all.push_back(*bounds);
  }
  if (moved == 0 && !op.Is(Opcode::kSelect) && !op.Is(Opcode::kConvert))
    return all.size() == 2 ? BoundsOfBinary(op.opcode, all[0], all[1]) : std::nullopt;
  Bounds span = all[0];
  for (const Bounds bounds : all) {
    span = Spanning(span, bounds);
    if (span.min.complexity() + span.max.complexity() > kMaxComplexity) return std::nullopt;
  }
  return span;
}

KnownRange IntegerRanges::Infer(const Instruction& op) const {
  const llvm::ArrayRef<Instruction*> operands = op.operands;
  if (const size_t moved = MovedOperandCount(op)) return UnionOf(operands.take_front(moved));
  switch (op.opcode) {
    case Opcode::kConstant:
      return RangeOfLiteral(op.literal());
    case Opcode::kIota:
      return IntegerRange{0, std::max<int64_t>(op.shape.dim(op.dimensions()[0]).max() - 1, 0)};
    case Opcode::kSize: {
      const std::optional<Extent> size = SplatExtent(op);
      return size ? KnownRange({size->min(), size->max()}) : std::nullopt;
    }
    case Opcode::kConvert:
      return Of(*operands[0]);
    case Opcode::kSelect:
      return UnionOf(operands.drop_front());
    default:
      break;
  }
  if (!IsElementwise(op.opcode) || operands.size() != 2) return std::nullopt;
  const KnownRange a = Of(*operands[0]);
  const KnownRange b = Of(*operands[1]);
  if (!a || !b) return std::nullopt;
  if (op.Is(Opcode::kCompare))
    return RangeOfComparison(op.Get<Comparison>().direction, *BoundsOf(*operands[0]),
                             *BoundsOf(*operands[1]));
  return RangeOfBinary(op.opcode, op.type(), *a, *b);
}

KnownRange IntegerRanges::UnionOf(llvm::ArrayRef<Instruction*> values) const {
  KnownRange all = Of(*values.front());
  for (const Instruction* value : values.drop_front()) {
    const KnownRange range = Of(*value);
    if (!all || !range) return std::nullopt;
    all = Union(*all, *range);
  }
  return all;
}

void IntegerRanges::BoundParameters(const Instruction& caller) {
  for (size_t i = 0; i < Arguments(caller).size(); ++i) {
    const KnownRange range = Of(*Arguments(caller)[i]);
    if (!range || !IsInvariantArgument(caller, i)) continue;
    const Bounds bounds = *BoundsOf(*Arguments(caller)[i]);
    for (const Computation* callee : caller.callees) {
      ranges_[callee->parameters[i]] = *range;
      Note(*callee->parameters[i], bounds);
    }
  }
  if (!caller.Is(Opcode::kWhile)) return;
  const auto loop = AsCountedLoop(caller);
  if (!loop || loop->trip_count == 0) return;
  const Extent last = loop->start + (loop->trip_count - 1) * loop->step;
  const Bounds bounds = loop->step > 0 ? Bounds{loop->start, last} : Bounds{last, loop->start};
  const Instruction& counter = *caller.callees[1]->parameters[loop->counter];
  ranges_[&counter] = {bounds.min.min(), std::max(bounds.min.min(), bounds.max.max())};
  Note(counter, bounds);
}

}  // namespace hlo2cpp
