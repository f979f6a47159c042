#include "compiler/lower/scalar_bodies.h"

#include <cmath>
#include <utility>

#include "compiler/lower/exact_reciprocals.h"
#include "compiler/passes/analysis/reducers.h"

namespace hlo2cpp {
namespace {

using ir::RegisterType;
using Type = ElementType;

// Rounding to f32 towards zero, with the last bit set if that was inexact, lets a second rounding
// to a narrower float give the nearest value.
Op* RoundToOdd(OpBuilder& b, Op* wide) {
  Op* nearest = b.Compute(Opcode::kConvert, Type::kF32, {wide});
  Op* back = b.Compute(Opcode::kConvert, Type::kF64, {nearest});
  Op* bits = b.Compute(Opcode::kBitcastConvert, Type::kU32, {nearest});
  Op* one = b.Constant(Type::kU32, 1);
  Op* magnitude = b.Compute(Opcode::kAbs, {wide});
  Op* grew = b.Compare(Direction::kGt, b.Compute(Opcode::kAbs, {back}), magnitude);
  Op* truncated = b.Select(grew, b.Compute(Opcode::kSubtract, {bits, one}), bits);
  Op* odd = b.Compute(Opcode::kOr, {truncated, one});
  Op* is_inexact = b.Compare(Direction::kNe, back, wide);
  return b.Compute(Opcode::kBitcastConvert, Type::kF32, {b.Select(is_inexact, odd, bits)});
}

// Likewise from an integer to f64.
Op* IntegerToOddF64(OpBuilder& b, Op* value) {
  Op* nearest = b.Compute(Opcode::kConvert, Type::kF64, {value});
  if (BitWidth(value->type) < 64) return nearest;
  Op* dropped = b.Constant(value->type, 0x7ff);
  Op* carry = b.Compute(Opcode::kAdd, {b.Compute(Opcode::kAnd, {value, dropped}), dropped});
  Op* odd = b.Compute(Opcode::kAnd, {b.Compute(Opcode::kOr, {value, carry}),
                                     b.Constant(value->type, ~uint64_t{0x7ff})});
  Op* exact_below = b.Number(Type::kF64, 0x1p53);
  Op* is_exact = b.Compare(Direction::kLt, b.Compute(Opcode::kAbs, {nearest}), exact_below);
  return b.Select(is_exact, nearest, b.Compute(Opcode::kConvert, Type::kF64, {odd}));
}

Op* LowerBitcast(OpBuilder& b, Op* value, Type from, Type to) {
  if (IsNarrowFloat(from)) value = b.Add({ir::Encode{from}, Type::kU32, {value}});
  if (from == Type::kPred || to == Type::kPred) return LowerConvert(b, value, to);
  if (!IsNarrowFloat(to))
    return Narrow(b, b.Compute(Opcode::kBitcastConvert, RegisterType(to), {value}), to);
  return b.Add({ir::Decode{to}, Type::kF32, {LowerConvert(b, value, UnsignedType(BitWidth(to)))}});
}

Op* LowerReducePrecision(OpBuilder& b, Op* value, Precision precision) {
  const Type type = value->type;
  const Type bits_type = UnsignedType(BitWidth(type));
  const int64_t mantissa_bits = Info(type).mantissa_bits;
  const auto constant = [&](uint64_t bits) { return b.Constant(bits_type, bits); };
  Op* bits = b.Compute(Opcode::kBitcastConvert, bits_type, {value});
  if (const int64_t dropped = mantissa_bits - precision.mantissa_bits; dropped > 0) {
    Op* last_kept =
        b.Compute(Opcode::kAnd,
                  {b.Compute(Opcode::kShiftRightLogical, {bits, constant(dropped)}), constant(1)});
    Op* bias = b.Compute(Opcode::kAdd, {last_kept, constant((uint64_t{1} << (dropped - 1)) - 1)});
    bits = b.Compute(Opcode::kAnd,
                     {b.Compute(Opcode::kAdd, {bits, bias}), constant(~uint64_t{0} << dropped)});
  }
  if (precision.exponent_bits < Info(type).exponent_bits) {
    const uint64_t bias = (uint64_t{1} << (Info(type).exponent_bits - 1)) - 1;
    const uint64_t reduced_bias = (uint64_t{1} << (precision.exponent_bits - 1)) - 1;
    Op* infinity = constant(EncodeFloat(type, INFINITY));
    Op* exponent = b.Compute(Opcode::kAnd, {bits, infinity});
    Op* zero = b.Compute(Opcode::kAnd, {bits, constant(EncodeFloat(type, -0.0))});
    Op* overflows =
        b.Compare(Direction::kGt, exponent, constant((bias + reduced_bias) << mantissa_bits));
    Op* underflows =
        b.Compare(Direction::kLe, exponent, constant((bias - reduced_bias) << mantissa_bits));
    bits = b.Select(underflows, zero, bits);
    bits = b.Select(overflows, b.Compute(Opcode::kOr, {zero, infinity}), bits);
  }
  Op* reduced = b.Compute(Opcode::kBitcastConvert, type, {bits});
  return b.Select(b.Compare(Direction::kNe, value, value), value, reduced);
}

Op* LowerOnPreds(OpBuilder& b, Opcode opcode, llvm::ArrayRef<Op*> operands) {
  if (opcode == Opcode::kAdd || opcode == Opcode::kMaximum) opcode = Opcode::kOr;
  if (opcode == Opcode::kMultiply || opcode == Opcode::kMinimum) opcode = Opcode::kAnd;
  return b.Compute(opcode, operands);
}

// These see the bits of their operand, and so its width, whatever its sign.
Op* LowerOnBits(OpBuilder& b, Opcode opcode, Type type, llvm::ArrayRef<Op*> operands) {
  const int bits = BitWidth(type);
  const Type seen_as =
      opcode == Opcode::kShiftRightArithmetic ? SignedType(bits) : UnsignedType(bits);
  llvm::SmallVector<Op*, 2> cast;
  for (Op* operand : operands) {
    const ir::Constant* constant = operand->AsConstant();
    cast.push_back(constant != nullptr
                       ? b.Constant(RegisterType(seen_as), constant->bits)
                       : b.Compute(Opcode::kBitcastConvert, RegisterType(seen_as), {operand}));
  }
  if (seen_as != type) cast[0] = Narrow(b, cast[0], seen_as);
  Op* result = b.Compute(opcode, cast);
  if (opcode == Opcode::kCountLeadingZeros && bits < 32) {
    result = b.Compute(Opcode::kSubtract, {result, b.Constant(result->type, 32 - bits)});
  }
  return Narrow(b, b.Compute(Opcode::kBitcastConvert, RegisterType(type), {result}), type);
}

// Such an op's NaN is an operand's, or the processor's own, which has no payload.
bool IsOneInstruction(Opcode opcode) {
  return opcode == Opcode::kAdd || opcode == Opcode::kSubtract || opcode == Opcode::kMultiply ||
         opcode == Opcode::kDivide;
}

// Whether the result is always one of the narrow type's values, when the operands are.
bool StaysNarrow(Opcode opcode, Type type) {
  constexpr Opcode kAlways[] = {Opcode::kSelect, Opcode::kMaximum,  Opcode::kMinimum,
                                Opcode::kAnd,    Opcode::kOr,       Opcode::kXor,
                                Opcode::kSign,   Opcode::kRemainder};
  return llvm::is_contained(kAlways, opcode) ||
         (IsFloat(type) && (opcode == Opcode::kNegate || opcode == Opcode::kAbs));
}

}  // namespace

Op* LowerArithmetic(OpBuilder& builder, Opcode opcode, llvm::ArrayRef<Op*> operands,
                    Arithmetic arithmetic) {
  const Op& last = *operands.back();
  const bool needs_no_divider =
      opcode == Opcode::kDivide && IsFloat(last.type) && last.Is<ir::Constant>() &&
      HasExactReciprocal(last.type, DecodeFloat(last.type, last.AsConstant()->bits));
  // The passes have done all else that fast arithmetic allows.
  const bool minds_nans =
      IsFloat(last.type) && (opcode == Opcode::kMaximum || opcode == Opcode::kMinimum);
  ir::Kind kind = ir::Compute{opcode, minds_nans ? arithmetic : Arithmetic::kExact};
  if (needs_no_divider) kind = ir::DivideByConstant();
  return builder.Add({std::move(kind), last.type, {operands.begin(), operands.end()}});
}

Op* Narrow(OpBuilder& builder, Op* value, Type type) {
  return type == value->type ? value : builder.Add({ir::Round{type}, value->type, {value}});
}

Op* LowerConstant(OpBuilder& builder, const Literal& literal, int64_t i) {
  const Type type = RegisterType(literal.type());
  if (literal.type() == Type::kBF16) return builder.Constant(type, literal.GetBits(i) << 16);
  if (IsNarrowFloat(literal.type())) {
    if (!std::isnan(literal.GetFloat(i))) return builder.Number(type, literal.GetFloat(i));
    Op* bits = builder.Constant(Type::kU32, literal.GetBits(i));  // With the NaN's payload.
    return builder.Add({ir::Decode{literal.type()}, type, {bits}});
  }
  return builder.Constant(type, IsFloat(type) ? literal.GetBits(i) : literal.GetInteger(i));
}

Op* LowerConvert(OpBuilder& builder, Op* value, Type type) {
  const Type wide = RegisterType(type);
  if (value->type == type) return value;
  if (type == Type::kPred)
    return builder.Compare(Direction::kNe, value, builder.Number(value->type, 0));
  if (value->type == Type::kPred) {
    Op* zero = builder.Number(wide, 0);
    return builder.Select(value, builder.Number(wide, 1), zero);
  }
  if (IsNarrowFloat(type) && value->type == Type::kF64) value = RoundToOdd(builder, value);
  Op* converted = builder.Compute(Opcode::kConvert, wide, {value});
  if (type == wide || !IsFloat(value->type) || !IsInteger(type))
    return Narrow(builder, converted, type);
  const auto bound = [&](Opcode monoid) {
    return LowerConstant(builder, IdentityOf(monoid, type), 0);
  };
  converted = builder.Compute(Opcode::kMaximum, {converted, bound(Opcode::kMaximum)});
  return builder.Compute(Opcode::kMinimum, {converted, bound(Opcode::kMinimum)});
}

Op* LowerElementwise(OpBuilder& builder, const Instruction& op, llvm::ArrayRef<Op*> operands,
                     Arithmetic arithmetic) {
  const Type type = op.type();
  Op* first = operands[0];
  switch (op.opcode) {
    case Opcode::kConvert:
      // The other narrow floats overflow before f32 has to round an integer.
      if (type == Type::kBF16 && IsInteger(first->type) && BitWidth(op.operand(0)->type()) >= 32)
        first = IntegerToOddF64(builder, first);
      // Before AVX-512, only signed integers become floats in one instruction.
      if (IsFloat(type) && first->type == Type::kU32 && BitWidth(op.operand(0)->type()) < 32)
        first = builder.Compute(Opcode::kBitcastConvert, Type::kS32, {first});
      return LowerConvert(builder, first, type);
    case Opcode::kBitcastConvert:
      return LowerBitcast(builder, first, op.operand(0)->type(), type);
    case Opcode::kReducePrecision:
      return Narrow(builder, LowerReducePrecision(builder, first, op.Get<Precision>()), type);
    case Opcode::kCompare: {
      const Type compared = first->type == Type::kPred ? Type::kS32 : first->type;
      Op* rhs = LowerConvert(builder, operands[1], compared);
      Op* lhs = LowerConvert(builder, first, compared);
      return builder.Compare(op.Get<Comparison>().direction, lhs, rhs);
    }
    case Opcode::kMultiplyAdd: {
      const ir::MultiplyAdd fma{/*must_fuse=*/arithmetic == Arithmetic::kExact};
      return Narrow(builder, builder.Add({fma, first->type, {operands.begin(), operands.end()}}),
                    type);
    }
    case Opcode::kIsFinite: {
      Op* infinity = builder.Number(first->type, INFINITY);
      return builder.Compare(Direction::kLt, builder.Compute(Opcode::kAbs, {first}), infinity);
    }
    case Opcode::kShiftRightArithmetic:
    case Opcode::kShiftRightLogical:
    case Opcode::kCountLeadingZeros:
    case Opcode::kPopcnt:
      return LowerOnBits(builder, op.opcode, type, operands);
    default:
      break;
  }
  if (type == Type::kPred) return LowerOnPreds(builder, op.opcode, operands);
  if (op.Is(Opcode::kAbs) && IsUnsigned(type)) return first;
  Op* result = LowerArithmetic(builder, op.opcode, operands, arithmetic);
  if (StaysNarrow(op.opcode, type)) return result;
  if (type != Type::kBF16 || !IsOneInstruction(op.opcode)) return Narrow(builder, result, type);
  return builder.Add({ir::Round{type, /*has_narrow_nans=*/true}, result->type, {result}});
}

}  // namespace hlo2cpp
