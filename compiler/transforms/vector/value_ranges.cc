#include "compiler/transforms/vector/value_ranges.h"

#include <algorithm>

namespace hlo2cpp::ir {
namespace {

using Type = ElementType;

bool IsInteger32(Type type) { return type == Type::kS32 || type == Type::kU32; }

}  // namespace

std::optional<Type> NarrowTypeFor(IntegerRange range) {
  for (const Type type : {Type::kU8, Type::kS8, Type::kU16, Type::kS16}) {
    if (range.Fits(type)) return type;
  }
  return std::nullopt;
}

ValueRanges::ValueRanges(const Op& loop) {
  Walk(loop.body(), [&](const Op& op) {
    if (op.Is<Variable, Read>()) inside_.insert(&op);
    if (op.Is<Assign>()) assigned_[op.operands[0]].push_back(op.operands[1]);
  });
}

IntegerRange ValueRanges::Of(const Op& value) const {
  // Until it is inferred, a variable that depends on itself may be anything.
  const auto [entry, is_new] = known_.try_emplace(&value, IntegerRange::Of(value.type));
  if (!is_new) return entry->second;
  const std::optional<IntegerRange> range = Infer(value);
  if (range && range->Fits(value.type)) known_[&value] = *range;
  return known_[&value];
}

std::optional<IntegerRange> ValueRanges::OfTerms(const Op& variable) const {
  const std::optional<Opcode> monoid = variable.Get<Variable>().monoid;
  if (!monoid || monoid == Opcode::kAdd || monoid == Opcode::kMultiply ||
      assigned_.count(&variable) == 0)
    return std::nullopt;
  IntegerRange range;
  llvm::SmallVector<const Op*, 1> pending = assigned_.lookup(&variable);
  while (!pending.empty()) {
    const Op& term = *pending.pop_back_val();
    if (term.Is<Read>() && term.operands[0] == &variable) continue;
    // Only the first operand can lead back to the variable.
    const bool continues = term.Computes(*monoid);
    range = Union(range, Of(continues ? *term.operands[1] : term));
    if (continues) pending.push_back(term.operands[0]);
  }
  return range;
}

std::optional<IntegerRange> ValueRanges::Infer(const Op& value) const {
  if (const auto* constant = value.GetIf<Constant>()) {
    const int64_t number = Literal::ScalarFromBits(value.type, constant->bits).GetInteger(0);
    return IntegerRange{number, number};
  }
  if (value.Is<Load>()) return IntegerRange::Of(value.buffer()->type);
  if (value.Is<IndexValue>())
    return IntegerRange{value.index().range().min, value.index().range().max};
  if (const auto* round = value.GetIf<Round>()) {
    const IntegerRange operand = Of(*value.operands[0]);
    return operand.Fits(round->narrow) ? operand : IntegerRange::Of(round->narrow);
  }
  if (value.Is<Read>() && inside_.contains(&value)) return Of(*value.operands[0]);
  if (value.Is<Variable>()) {
    const std::optional<IntegerRange> terms = OfTerms(value);
    if (!terms) return std::nullopt;
    // One from outside the loop has lanes of its own within it, which start as the identity.
    const bool is_inside = inside_.contains(&value);
    const auto type = NarrowTypeFor(is_inside ? Union(*terms, Of(*value.operands[0])) : *terms);
    return type ? std::optional(IntegerRange::Of(*type)) : std::nullopt;
  }
  return value.opcode() ? InferComputed(value, *value.opcode()) : std::nullopt;
}

std::optional<IntegerRange> ValueRanges::InferComputed(const Op& value, Opcode opcode) const {
  if (!IsInteger32(value.operands.back()->type)) return std::nullopt;
  const IntegerRange last = Of(*value.operands.back());
  switch (opcode) {
    case Opcode::kConvert:
    case Opcode::kBitcastConvert:
      return last;
    case Opcode::kSelect:
      return Union(Of(*value.operands[1]), last);
    case Opcode::kNegate:
      return IntegerRange{-last.max, -last.min};
    case Opcode::kAbs:
      return IntegerRange{0, std::max(-last.min, last.max)};
    default:
      if (value.operands.size() != 2) return std::nullopt;
      return RangeOfBinary(opcode, value.type, Of(*value.operands[0]), last);
  }
}

}  // namespace hlo2cpp::ir
