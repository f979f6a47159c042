#include "compiler/passes/analysis/zeros.h"

#include "compiler/passes/analysis/graph.h"

namespace hlo2cpp {

ZeroRule ZeroRuleOf(Opcode opcode, ElementType type, bool are_finite) {
  if (type == ElementType::kF8E8M0FNU) return ZeroRule::kNever;  // It has no zero.
  switch (opcode) {
    case Opcode::kAbs:
    case Opcode::kAsin:
    case Opcode::kAsinh:
    case Opcode::kAtanh:
    case Opcode::kCbrt:
    case Opcode::kCeil:
    case Opcode::kConvert:
    case Opcode::kCopy:
    case Opcode::kErf:
    case Opcode::kExpm1:
    case Opcode::kFloor:
    case Opcode::kImag:
    case Opcode::kLog1p:
    case Opcode::kNegate:
    case Opcode::kReal:
    case Opcode::kReducePrecision:
    case Opcode::kRoundNearestAfz:
    case Opcode::kRoundNearestEven:
    case Opcode::kShiftLeft:
    case Opcode::kShiftRightArithmetic:
    case Opcode::kShiftRightLogical:
    case Opcode::kSign:
    case Opcode::kSin:
    case Opcode::kSinh:
    case Opcode::kSqrt:
    case Opcode::kTan:
    case Opcode::kTanh:
      return ZeroRule::kIfFirst;
    case Opcode::kAdd:
    case Opcode::kComplex:
    case Opcode::kHypot:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
    case Opcode::kOr:
    case Opcode::kSubtract:
    case Opcode::kXor:
      return ZeroRule::kIfAll;
    case Opcode::kAnd:
      return ZeroRule::kIfAny;
    case Opcode::kMultiply:
      return are_finite ? ZeroRule::kIfAny : ZeroRule::kIfAll;
    case Opcode::kMultiplyAdd:
      return are_finite ? ZeroRule::kMultiplyAdd : ZeroRule::kIfAll;
    case Opcode::kDivide:  // An integer over 0 is -1.
      return are_finite && IsFloat(type) ? ZeroRule::kIfFirst : ZeroRule::kNever;
    case Opcode::kSelect:
      return ZeroRule::kSelect;
    default:
      return ZeroRule::kNever;
  }
}

bool IsZero(ElementType type, uint64_t bits) {
  if (type == ElementType::kF8E8M0FNU) return false;
  return bits == 0 || (IsFloat(type) && bits == uint64_t{1} << (BitWidth(type) - 1));
}

bool IsZeroSplat(const Instruction& value) {
  const Literal* splat = SplatValue(value);
  return splat != nullptr && !IsComplex(splat->type()) && IsZero(splat->type(), splat->GetBits(0));
}

}  // namespace hlo2cpp
