#include "compiler/passes/analysis/integer_ranges.h"

#include <algorithm>

#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Range = std::optional<IntegerRange>;

bool HasRange(const Shape& shape) {
  return shape.is_array() && (IsInteger(shape.type()) || shape.type() == ElementType::kPred);
}

Range RangeOfLiteral(const Literal* literal) {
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
Range AtCorners(IntegerRange a, IntegerRange b, Function function) {
  Range range;
  for (const int64_t x : {a.min, a.max}) {
    for (const int64_t y : {b.min, b.max}) {
      const auto value = function(x, y);
      if (!value) return std::nullopt;
      range = Union(range.value_or(IntegerRange{*value, *value}), {*value, *value});
    }
  }
  return range;
}

IntegerRange Truth(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

IntegerRange RangeOfComparison(Direction direction, IntegerRange a, IntegerRange b) {
  const bool equal = a.min == b.max && a.max == b.min;
  const bool apart = a.max < b.min || b.max < a.min;
  switch (direction) {
    case Direction::kEq:
      return Truth(equal, apart);
    case Direction::kNe:
      return Truth(apart, equal);
    case Direction::kLt:
      return Truth(a.max < b.min, a.min >= b.max);
    case Direction::kLe:
      return Truth(a.max <= b.min, a.min > b.max);
    case Direction::kGt:
      return Truth(a.min > b.max, a.max <= b.min);
    case Direction::kGe:
      return Truth(a.min >= b.max, a.max < b.min);
  }
  llvm_unreachable("unknown direction");
}

Range RangeOfShift(Opcode opcode, ElementType type, IntegerRange a, IntegerRange count) {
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

Range RangeOfBinary(Opcode opcode, ElementType type, IntegerRange a, IntegerRange b) {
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
      const Range range = Infer(*op);
      if (range && range->Fits(op->type())) ranges_[op.get()] = *range;
    }
  }
}

Range IntegerRanges::Of(const Instruction& value) const {
  if (const auto known = ranges_.find(&value); known != ranges_.end()) return known->second;
  if (!HasRange(value.shape) || value.type() == ElementType::kU64) return std::nullopt;
  return IntegerRange::Of(value.type());
}

Range IntegerRanges::Infer(const Instruction& op) const {
  const llvm::ArrayRef<Instruction*> operands = op.operands;
  if (const size_t moved = MovedOperandCount(op)) return UnionOf(operands.take_front(moved));
  switch (op.opcode) {
    case Opcode::kConstant:
      return RangeOfLiteral(op.literal());
    case Opcode::kIota:
      return IntegerRange{0, op.shape.dim(op.dimensions()[0]) - 1};
    case Opcode::kConvert:
      return Of(*operands[0]);
    case Opcode::kSelect:
      return UnionOf(operands.drop_front());
    default:
      break;
  }
  if (!IsElementwise(op.opcode) || operands.size() != 2) return std::nullopt;
  const Range a = Of(*operands[0]);
  const Range b = Of(*operands[1]);
  if (!a || !b) return std::nullopt;
  if (op.Is(Opcode::kCompare)) return RangeOfComparison(op.Get<Comparison>().direction, *a, *b);
  return RangeOfBinary(op.opcode, op.type(), *a, *b);
}

Range IntegerRanges::UnionOf(llvm::ArrayRef<Instruction*> values) const {
  Range all = Of(*values.front());
  for (const Instruction* value : values.drop_front()) {
    const Range range = Of(*value);
    if (!all || !range) return std::nullopt;
    all = Union(*all, *range);
  }
  return all;
}

void IntegerRanges::BoundParameters(const Instruction& caller) {
  for (size_t i = 0; i < Arguments(caller).size(); ++i) {
    const Range range = Of(*Arguments(caller)[i]);
    if (!range || !IsInvariantArgument(caller, i)) continue;
    for (const Computation* callee : caller.callees) ranges_[callee->parameters[i]] = *range;
  }
  if (!caller.Is(Opcode::kWhile)) return;
  const auto loop = AsCountedLoop(caller);
  if (!loop || loop->trip_count == 0) return;
  const int64_t last = loop->start + (loop->trip_count - 1) * loop->step;
  ranges_[caller.callees[1]->parameters[loop->counter]] =
      Union({loop->start, loop->start}, {last, last});
}

}  // namespace hlo2cpp
