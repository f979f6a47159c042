// Conversions between element types, and between complex numbers and their parts.
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// How many instructions to visit in search of the other half of a round trip.
constexpr int kRoundTripSearch = 32;

// Whether `to` holds every value of `from`.
bool IsExactConversion(ElementType from, ElementType to) {
  if (to == ElementType::kF8E8M0FNU) return from == to;  // It has no zero.
  if (from == ElementType::kPred) return true;
  if (IsFloat(from)) {
    return IsFloat(to) && to != ElementType::kF8E4M3FN &&  // It has no infinity.
           Info(to).exponent_bits >= Info(from).exponent_bits &&
           Info(to).mantissa_bits >= Info(from).mantissa_bits;
  }
  const auto magnitude_bits = [](ElementType type) { return BitWidth(type) - IsSigned(type); };
  if (IsFloat(to)) return magnitude_bits(from) <= Info(to).mantissa_bits + 1;
  return IsInteger(to) && (IsSigned(to) || IsUnsigned(from)) &&
         magnitude_bits(to) >= magnitude_bits(from);
}

bool IsExactConvert(const Instruction& value) {
  return value.Is(Opcode::kConvert) && IsExactConversion(value.operand(0)->type(), value.type());
}

// Whether `value` is made by moving elements that were widened from `type`, and perhaps splats.
bool IsMovedAfterWidening(const Instruction& value, ElementType type) {
  llvm::SmallVector<const Instruction*> sources = {&value};
  bool widened = false;
  for (int visits = 0; !sources.empty(); ++visits) {
    const Instruction& source = *sources.pop_back_val();
    if (IsExactConvert(source) && source.operand(0)->type() == type) {
      widened = true;
    } else if (SplatValue(source) == nullptr) {
      const size_t moved = MovedOperandCount(source);
      if (moved == 0 || visits >= kRoundTripSearch) return false;
      sources.append(source.operands.begin(), source.operands.begin() + moved);
    }
  }
  return widened;
}

Instruction* ConvertOfExactConvert(Builder& builder, Instruction& convert) {
  const Instruction& inner = *convert.operand(0);
  if (!IsExactConvert(inner)) return nullptr;
  const ElementType from = inner.operand(0)->type();
  // An integer that is out of range wraps, but saturates if it comes by way of a float.
  if (IsInteger(from) && IsFloat(inner.type()) && IsInteger(convert.type()) &&
      !IsExactConversion(from, convert.type())) {
    return nullptr;
  }
  return builder.Convert(inner.operand(0), convert.type());
}

// Takes the convert one step towards the one that it undoes.
Instruction* RoundTripAcrossMovement(Builder& builder, Instruction& convert) {
  const Instruction& movement = *convert.operand(0);
  const size_t moved = MovedOperandCount(movement);
  if (moved == 0 || !IsMovedAfterWidening(movement, convert.type())) return nullptr;
  llvm::SmallVector<Instruction*> operands(movement.operands.begin(), movement.operands.end());
  for (size_t i = 0; i < moved; ++i) operands[i] = builder.Convert(operands[i], convert.type());
  Instruction* narrow = builder.Clone(movement, operands);
  narrow->shape = convert.shape;
  return narrow;
}

Instruction* SimplifyBitcastConvert(Builder& builder, Instruction& bitcast) {
  Instruction* operand = bitcast.operand(0);
  if (operand->shape == bitcast.shape) return operand;
  if (!operand->Is(Opcode::kBitcastConvert)) return nullptr;
  return builder.BitcastConvert(operand->operand(0), bitcast.type());
}

Instruction* PartOfComplex(Builder& builder, Instruction& part) {
  Instruction* whole = part.operand(0);
  const bool real = part.Is(Opcode::kReal);
  if (!IsComplex(whole->type())) return real ? whole : builder.Splat(part.shape, 0);
  return whole->Is(Opcode::kComplex) ? whole->operand(real ? 0 : 1) : nullptr;
}

Instruction* ComplexOfItsParts(const Instruction& complex) {
  const Instruction& real = *complex.operand(0);
  const Instruction& imag = *complex.operand(1);
  const bool same =
      real.Is(Opcode::kReal) && imag.Is(Opcode::kImag) && real.operand(0) == imag.operand(0);
  return same ? real.operand(0) : nullptr;
}

Instruction* PrecisionThatIsNotReduced(const Instruction& reduce) {
  const auto& precision = reduce.Get<Precision>();
  const ElementTypeInfo& info = Info(reduce.type());
  const bool keeps = precision.exponent_bits >= info.exponent_bits &&
                     precision.mantissa_bits >= info.mantissa_bits;
  return keeps ? reduce.operand(0) : nullptr;
}

}  // namespace

Instruction* SimplifyConversion(Builder& builder, Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kBitcastConvert:
      return SimplifyBitcastConvert(builder, instruction);
    case Opcode::kComplex:
      return ComplexOfItsParts(instruction);
    case Opcode::kConvert:
      if (instruction.operand(0)->type() == instruction.type()) return instruction.operand(0);
      return FirstThatFits({ConvertOfExactConvert, RoundTripAcrossMovement}, builder, instruction);
    case Opcode::kImag:
    case Opcode::kReal:
      return PartOfComplex(builder, instruction);
    case Opcode::kReducePrecision:
      return PrecisionThatIsNotReduced(instruction);
    default:
      return nullptr;
  }
}

}  // namespace hlo2cpp
