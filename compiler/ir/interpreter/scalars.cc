#include "compiler/ir/interpreter/scalars.h"

#include <algorithm>
#include <cmath>

#include "compiler/eval/elementwise.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

using Type = ElementType;

constexpr int kF32Mantissa = 23;
constexpr uint64_t kF32Exponent = 0x7f800000, kF32Quiet = 0x400000;

uint64_t LowBits(int count) { return llvm::maskTrailingOnes<uint64_t>(count); }
uint64_t SignBit(Type type) { return uint64_t{1} << (BitWidth(type) - 1); }
uint64_t Convert(Type from, Type to, uint64_t bits) { return eval::Convert(from, to, {bits}).bits; }

uint64_t Saturate(Saturating::Function function, Type type, llvm::ArrayRef<uint64_t> operands) {
  const auto lhs = static_cast<int64_t>(Convert(type, Type::kS64, operands[0]));
  const auto rhs = static_cast<int64_t>(Convert(type, Type::kS64, operands[1]));
  const int64_t results[] = {lhs + rhs, lhs - rhs, (lhs + rhs + 1) / 2};
  return std::clamp(results[static_cast<size_t>(function)], LowestInteger(type),
                    HighestInteger(type));
}

}  // namespace

uint64_t Widen(Type stored, uint64_t bits) {
  bits &= LowBits(BitWidth(stored));
  if (stored == RegisterType(stored)) return bits;
  if (!IsFloat(stored) || !std::isnan(DecodeFloat(stored, bits)))
    return Convert(stored, RegisterType(stored), bits);
  const int mantissa = Info(stored).mantissa_bits;
  if (mantissa == 0) return kF32Exponent | kF32Quiet;
  return ((bits & SignBit(stored)) != 0 ? SignBit(Type::kF32) : 0) | kF32Exponent |
         (bits & LowBits(mantissa)) << (kF32Mantissa - mantissa);
}

uint64_t Narrow(Type stored, uint64_t bits) {
  if (!IsNarrowFloat(stored)) return bits & LowBits(BitWidth(stored));
  if (!std::isnan(DecodeFloat(Type::kF32, bits))) return Convert(Type::kF32, stored, bits);
  const int mantissa = Info(stored).mantissa_bits;
  return ((bits & SignBit(Type::kF32)) != 0 ? SignBit(stored) : 0) |
         LowBits(Info(stored).exponent_bits) << mantissa |
         (bits & LowBits(kF32Mantissa)) >> (kF32Mantissa - mantissa);
}

uint64_t Combine(Opcode monoid, Type type, uint64_t a, uint64_t b) {
  return eval::ApplyElementwise(monoid, {}, type, type, {{{a}, {b}}}).bits;
}

uint64_t ApplyToLane(const Op& op, llvm::ArrayRef<uint64_t> operands) {
  if (const auto* round = op.GetIf<Round>())
    return Widen(round->narrow, Convert(op.type, round->narrow, operands[0]));
  if (const auto* saturating = op.GetIf<Saturating>())
    return Saturate(saturating->function, op.type, operands);
  if (const auto* encode = op.GetIf<Encode>()) return Narrow(encode->narrow, operands[0]);
  if (const auto* decode = op.GetIf<Decode>()) return Widen(decode->narrow, operands[0]);
  if (op.Computes(Opcode::kBitcastConvert)) return operands[0];
  eval::ElementOperands elements;
  for (size_t i = 0; i < operands.size(); ++i) elements[i] = {operands[i]};
  if (const auto* fma = op.GetIf<MultiplyAdd>()) {
    if (fma->negates_product) elements[0].bits ^= SignBit(op.type);
    if (fma->negates_addend) elements[2].bits ^= SignBit(op.type);
  }
  const auto* compare = op.GetIf<Compare>();
  return eval::ApplyElementwise(*op.opcode(),
                                compare != nullptr ? Comparison{compare->direction} : Attributes(),
                                op.operands.back()->type, op.type, elements)
      .bits;
}

}  // namespace hlo2cpp::ir
