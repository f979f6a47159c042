#include "compiler/transforms/vector/lane_types.h"

#include <algorithm>
#include <utility>

#include "compiler/cost/machine.h"
#include "compiler/transforms/vector/value_ranges.h"

namespace hlo2cpp::ir {
namespace {

using Type = ElementType;
using NarrowOps = llvm::DenseMap<const Op*, NarrowOp>;

bool IsSmallInteger(Type type) {
  return IsInteger(type) && (BitWidth(type) == 8 || BitWidth(type) == 16);
}

// The value whose bits `op` only passes on.
const Op& WithoutCasts(const Op& op) {
  const bool casts = op.Computes(Opcode::kBitcastConvert) || op.Computes(Opcode::kConvert);
  const bool keeps_bits =
      casts && IsInteger(op.operands[0]->type) && BitWidth(op.operands[0]->type) == 32;
  return keeps_bits ? WithoutCasts(*op.operands[0]) : op;
}

// Tries one width, working back from the loop's effects.
class Narrower {
 public:
  Narrower(const Op& loop, const Varying& varying, int bits)
      : loop_(loop), varying_(varying), bits_(bits), ranges_(loop) {}

  std::optional<NarrowOps> Run() {
    llvm::SmallVector<const Op*> pending;
    Walk(loop_.body(), [&](const Op& op) {
      if (op.Is<Bind>()) binds_[op.Get<Bind>().variable.id] = &op;
      if (op.Is<Store, Assign, BreakUnless>()) pending.push_back(&op);
    });
    NarrowOps ops;
    while (!pending.empty()) {
      const Op& op = *pending.pop_back_val();
      if (!varying_.Varies(&op) || ops.count(&op) != 0) continue;
      std::optional<NarrowOp> narrow = Narrow(op);
      if (!narrow) return std::nullopt;
      pending.append(narrow->operands.begin(), narrow->operands.end());
      ops.try_emplace(&op, std::move(*narrow));
    }
    return ops;
  }

 private:
  // A type of the lanes that holds the whole range. Of two, the one that is signed as `like` is.
  std::optional<Type> Holding(IntegerRange range, Type like) const {
    const Type first = IsSigned(like) ? SignedType(bits_) : UnsignedType(bits_);
    const Type second = IsSigned(like) ? UnsignedType(bits_) : SignedType(bits_);
    if (range.Fits(first)) return first;
    return range.Fits(second) ? std::optional(second) : std::nullopt;
  }

  std::optional<Type> Holding(const Op& a, const Op& b) const {
    return Holding(Union(ranges_.Of(a), ranges_.Of(b)), a.type);
  }

  // For a value of which only the low bits matter. One that holds it spares its users a cast.
  Type TypeFor(const Op& value) const {
    if (value.type == Type::kPred) return value.type;
    return Holding(value, value).value_or(UnsignedType(bits_));
  }

  static NarrowOp Retyped(const Op& op, Type type, Type operand_type) {
    return {op.kind, type, {op.operands.begin(), op.operands.end()}, operand_type};
  }
  NarrowOp OnLowBits(const Op& op) const { return Retyped(op, TypeFor(op), TypeFor(op)); }
  NarrowOp SameBits(const Op& op) const {
    return {Compute{Opcode::kBitcastConvert}, TypeFor(op), {op.operands[0]}};
  }

  std::optional<NarrowOp> Narrow(const Op& op) const {
    const auto is_small = [](const Op* value) {
      return !IsFloat(value->type) && BitWidth(value->type) <= 32;
    };
    if (!is_small(&op) || !llvm::all_of(op.operands, is_small)) return std::nullopt;
    if (op.buffer() != nullptr) return NarrowAccess(op);
    if (op.Is<Assign>()) return Retyped(op, op.type, TypeFor(*op.operands[0]));
    if (op.Is<BreakUnless>()) return Retyped(op, op.type, Type::kPred);
    if (op.Is<Variable>() && llvm::is_contained(varying_.reduced(), &op)) {
      if (!Holding(op, op)) return std::nullopt;
      return NarrowOp{op.kind, TypeFor(op)};
    }
    if (op.Is<Variable, Read>()) return OnLowBits(op);
    if (const auto* round = op.GetIf<Round>()) {
      if (!IsSmallInteger(round->narrow)) return std::nullopt;
      const bool keeps_lanes =
          BitWidth(round->narrow) >= bits_ || ranges_.Of(*op.operands[0]).Fits(round->narrow);
      return keeps_lanes ? SameBits(op) : OnLowBits(op);
    }
    if (op.Is<Compare>()) {
      const std::optional<Type> type = Holding(*op.operands[0], *op.operands[1]);
      return type ? std::optional(Retyped(op, op.type, *type)) : std::nullopt;
    }
    return op.Is<Compute>() ? NarrowComputed(op, *op.opcode()) : std::nullopt;
  }

  std::optional<NarrowOp> NarrowAccess(const Op& op) const {
    const Buffer& buffer = *op.buffer();
    if (buffer.type != Type::kPred &&
        (!IsSmallInteger(buffer.type) || BitWidth(buffer.type) > bits_))
      return std::nullopt;
    const std::optional<Extent> stride = varying_.Stride(op.index());
    if (op.Is<Store>()) {
      if (stride != 1 && !IsGroupSize(stride.value_or(0))) return std::nullopt;
      return Retyped(op, op.type, TypeFor(*op.operands[0]));
    }
    if (stride == 1 || varying_.MemberOfGroups(op)) return OnLowBits(op);

    // Shuffles look bytes up in a table.
    const Index index = op.index();
    if (stride || bits_ != 8 || buffer.is_written ||
        !IsStaticAtMost(buffer.element_count(), UINT8_MAX + 1) || !index.is_affine() ||
        index.terms().size() != 1)
      return std::nullopt;
    const VariableId id = index.terms()[0].atom->variable;
    if (index != Index::Variable(id, index.bounds())) return std::nullopt;
    return NarrowOp{Gather{&buffer, buffer.element_count().value()},
                    TypeFor(op),
                    {binds_.lookup(id)->operands[0]},
                    Type::kU8};
  }

  std::optional<NarrowOp> NarrowComputed(const Op& op, Opcode opcode) const {
    switch (opcode) {
      case Opcode::kConvert:
      case Opcode::kBitcastConvert:
        return SameBits(op);
      case Opcode::kMultiply:  // No processor multiplies bytes.
        return bits_ > 8 ? std::optional(OnLowBits(op)) : std::nullopt;
      case Opcode::kAdd:
      case Opcode::kSubtract:
      case Opcode::kNegate:
      case Opcode::kAnd:
      case Opcode::kOr:
      case Opcode::kXor:
      case Opcode::kNot:
      case Opcode::kSelect:
        return OnLowBits(op);
      case Opcode::kShiftLeft:
      case Opcode::kShiftRightArithmetic:
      case Opcode::kShiftRightLogical:
        return NarrowShift(op);
      case Opcode::kAbs:
        if (!ranges_.Of(*op.operands[0]).Fits(SignedType(bits_))) return std::nullopt;
        return Retyped(op, SignedType(bits_), SignedType(bits_));
      case Opcode::kMaximum:
      case Opcode::kMinimum:
        if (const auto saturating = AsSaturating(op)) return saturating;
        if (const auto type = Holding(*op.operands[0], *op.operands[1]))
          return Retyped(op, *type, *type);
        return std::nullopt;
      default:
        return std::nullopt;
    }
  }

  std::optional<NarrowOp> NarrowShift(const Op& op) const {
    const Constant* count = op.operands[1]->AsConstant();
    if (count == nullptr || count->bits >= static_cast<uint64_t>(bits_)) return std::nullopt;
    if (op.Computes(Opcode::kShiftLeft)) return OnLowBits(op);
    const std::optional<Type> type = Holding(*op.operands[0], *op.operands[0]);
    if (!type) return count->bits == 1 ? AsAverage(WithoutCasts(*op.operands[0])) : std::nullopt;
    NarrowOp shift = Retyped(op, *type, *type);
    shift.kind =
        Compute{IsSigned(*type) ? Opcode::kShiftRightArithmetic : Opcode::kShiftRightLogical};
    return shift;
  }

  // The value that `op` passes on, because rounding cannot change it.
  const Op& WithoutRounding(const Op& op) const {
    const auto* round = op.GetIf<Round>();
    const bool is_idle = round != nullptr && ranges_.Of(*op.operands[0]).Fits(round->narrow);
    return is_idle ? WithoutRounding(*op.operands[0]) : op;
  }

  // If `sum` is a + b + 1, half of it.
  std::optional<NarrowOp> AsAverage(const Op& sum) const {
    const Op& outer = WithoutRounding(sum);
    if (!outer.Computes(Opcode::kAdd)) return std::nullopt;
    const Op& inner = WithoutRounding(*outer.operands[0]);
    const Constant* one = outer.operands[1]->AsConstant();
    if (one == nullptr || one->bits != 1 || !inner.Computes(Opcode::kAdd)) return std::nullopt;
    return Saturated(Saturating::Function::kAverage, inner, UnsignedType(bits_));
  }

  // If `clamp` keeps a sum or a difference just within a type of the lanes.
  std::optional<NarrowOp> AsSaturating(const Op& clamp) const {
    const Op* value = &clamp;
    IntegerRange bounds = {INT64_MIN, INT64_MAX};
    while ((value->Computes(Opcode::kMinimum) || value->Computes(Opcode::kMaximum)) &&
           value->operands[1]->Is<Constant>()) {
      const int64_t bound = std::clamp(ranges_.Of(*value->operands[1]).min, bounds.min, bounds.max);
      (value->Computes(Opcode::kMinimum) ? bounds.max : bounds.min) = bound;
      value = &WithoutRounding(*value->operands[0]);
    }
    const bool adds = value->Computes(Opcode::kAdd);
    if (!adds && !value->Computes(Opcode::kSubtract)) return std::nullopt;
    const IntegerRange range = ranges_.Of(*value);
    for (const Type type : {UnsignedType(bits_), SignedType(bits_)}) {
      if (std::max(range.min, bounds.min) != std::max(range.min, LowestInteger(type)) ||
          std::min(range.max, bounds.max) != std::min(range.max, HighestInteger(type)) ||
          (!adds && IsUnsigned(value->type)))  // That would wrap before it is clamped.
        continue;
      return Saturated(adds ? Saturating::Function::kAdd : Saturating::Function::kSubtract, *value,
                       type);
    }
    return std::nullopt;
  }

  std::optional<NarrowOp> Saturated(Saturating::Function function, const Op& op, Type type) const {
    if (!Union(ranges_.Of(*op.operands[0]), ranges_.Of(*op.operands[1])).Fits(type))
      return std::nullopt;
    return NarrowOp{Saturating{function}, type, {op.operands[0], op.operands[1]}};
  }

  const Op& loop_;
  const Varying& varying_;
  const int bits_;
  const ValueRanges ranges_;
  llvm::DenseMap<VariableId, const Op*> binds_;
};

}  // namespace

LaneTypes::LaneTypes(const Op& loop, const Varying& varying) : bits_(varying.is_wide() ? 64 : 32) {
  const For& header = loop.Get<For>();
  // With no trip, a narrow identity would be left as the result.
  const bool has_terms = varying.reduced().empty() || header.length().range().min > 0;
  if (varying.is_wide() || header.order == For::Order::kScan || !has_terms) return;
  for (const int bits : {8, 16}) {
    if (std::optional<NarrowOps> ops = Narrower(loop, varying, bits).Run()) {
      bits_ = bits;
      narrow_ = std::move(*ops);
      return;
    }
  }
}

Lanes LaneTypes::lanes() const { return {static_cast<int>(8 * kVectorBytes / bits_), bits_}; }

}  // namespace hlo2cpp::ir
