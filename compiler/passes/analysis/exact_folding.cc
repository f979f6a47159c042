#include "compiler/passes/analysis/exact_folding.h"

#include <cmath>

#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

bool FoldsExactly(Opcode opcode, ElementType type) {
  switch (opcode) {
    case Opcode::kAbs:
    case Opcode::kAdd:
    case Opcode::kBitcastConvert:
    case Opcode::kCeil:
    case Opcode::kConvert:
    case Opcode::kCopy:
    case Opcode::kDivide:
    case Opcode::kFloor:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
    case Opcode::kMultiply:
    case Opcode::kMultiplyAdd:
    case Opcode::kNegate:
    case Opcode::kReducePrecision:
    case Opcode::kRemainder:
    case Opcode::kRoundNearestAfz:
    case Opcode::kRoundNearestEven:
    case Opcode::kSelect:
    case Opcode::kSign:
    case Opcode::kSqrt:
    case Opcode::kSubtract:
      return true;  // These are correctly rounded.
    default:
      return !IsFloat(type);
  }
}

bool IsDenormal(ElementType type, uint64_t bits) {
  if (!IsFloat(type)) return false;
  const double smallest_normal = std::ldexp(1.0, 2 - (1 << (Info(type).exponent_bits - 1)));
  const double magnitude = std::abs(DecodeFloat(type, bits));
  return magnitude != 0 && magnitude < smallest_normal;
}

}  // namespace hlo2cpp
