#include "compiler/eval/elementwise.h"

#include <cmath>

#include "compiler/eval/arithmetic.h"
#include "compiler/eval/ops.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp::eval {
namespace {

template <typename T>
Order OrderOf(T a, T b) {
  if (a < b) return Order::kLess;
  if (a > b) return Order::kGreater;
  return a == b ? Order::kEqual : Order::kUnordered;
}

// An integer that orders as the float does in the total order.
int64_t TotalOrderKey(ElementType type, Element element) {
  const uint64_t sign = uint64_t{1} << (BitWidth(type) - 1);
  const auto magnitude = static_cast<int64_t>(element.bits & ~sign);
  return (element.bits & sign) != 0 ? -1 - magnitude : magnitude;
}

bool Holds(const Comparison& comparison, ElementType type, Element a, Element b) {
  const Order order = comparison.total_order ? CompareTotally(type, a, b) : Compare(type, a, b);
  // clang-format off
  switch (comparison.direction) {
    case Direction::kEq: return order == Order::kEqual;
    case Direction::kNe: return order != Order::kEqual;
    case Direction::kLt: return order == Order::kLess;
    case Direction::kLe: return order == Order::kLess || order == Order::kEqual;
    case Direction::kGt: return order == Order::kGreater;
    case Direction::kGe: return order == Order::kGreater || order == Order::kEqual;
  }
  // clang-format on
  llvm_unreachable("unknown direction");
}

bool IsNan(ElementType type, Element element) {
  return Compare(type, element, element) == Order::kUnordered;
}

// The greater or the less of two elements, or whichever is NaN.
Element Extreme(Order wanted, ElementType type, Element a, Element b) {
  if (IsNan(type, a)) return a;
  if (IsNan(type, b)) return b;
  return CompareTotally(type, a, b) == wanted ? a : b;
}

Element MakeComplex(ElementType part, Element real, Element imag) {
  return part == ElementType::kF32 ? Element{real.bits | imag.bits << 32}
                                   : Element{real.bits, imag.bits};
}

}  // namespace

Order Compare(ElementType type, Element a, Element b) {
  if (IsFloat(type)) return OrderOf(DecodeFloat(type, a.bits), DecodeFloat(type, b.bits));
  if (IsSigned(type)) {
    return OrderOf(static_cast<int64_t>(ToInteger(type, a)),
                   static_cast<int64_t>(ToInteger(type, b)));
  }
  if (!IsComplex(type)) return OrderOf(a.bits, b.bits);
  const Complex x = ToComplex(type, a);
  const Complex y = ToComplex(type, b);
  return x.real() == y.real() ? OrderOf(x.imag(), y.imag()) : OrderOf(x.real(), y.real());
}

Order CompareTotally(ElementType type, Element a, Element b) {
  if (!IsFloat(type)) return Compare(type, a, b);
  if (type == ElementType::kF8E8M0FNU) return OrderOf(a.bits, b.bits);  // It has no sign.
  return OrderOf(TotalOrderKey(type, a), TotalOrderKey(type, b));
}

Element ApplyElementwise(Opcode opcode, const Attributes& attributes, ElementType type,
                         ElementType result_type, const ElementOperands& operands) {
  const auto& [a, b, c] = operands;
  switch (opcode) {
    case Opcode::kClamp:
      return Extreme(Order::kLess, type, Extreme(Order::kGreater, type, b, a), c);
    case Opcode::kCompare:
      return {Holds(std::get<Comparison>(attributes), type, a, b)};
    case Opcode::kComplex:
      return MakeComplex(type, a, b);
    case Opcode::kConvert:
    case Opcode::kCopy:
    case Opcode::kReal:
      return Convert(type, result_type, a);
    case Opcode::kImag:
      return FromComplex(result_type, ToComplex(type, a).imag());
    case Opcode::kIsFinite:
      return {std::isfinite(DecodeFloat(type, a.bits))};
    case Opcode::kMaximum:
      return Extreme(Order::kGreater, type, a, b);
    case Opcode::kMinimum:
      return Extreme(Order::kLess, type, a, b);
    case Opcode::kMultiplyAdd:
      return MultiplyAdd(type, a, b, c);
    case Opcode::kReducePrecision:
      return ReducePrecision(type, a, std::get<Precision>(attributes));
    case Opcode::kSelect:
      return a.bits != 0 ? b : c;
    default:
      if (IsFloat(type)) return FloatOp(opcode, type, a, b);
      if (IsComplex(type)) return ComplexOp(opcode, type, a, b);
      return IntegerOp(opcode, type, a, b);
  }
}

Literal Elementwise(const Instruction& instruction, Operands operands) {
  Literal result(instruction.shape);
  ElementOperands elements;
  for (int64_t i = 0, size = result.size(); i < size; ++i) {
    for (size_t k = 0; k < operands.size(); ++k) {
      // select's predicate and clamp's bounds may be scalars.
      elements[k] = Load(*operands[k], operands[k]->shape().rank() == 0 ? 0 : i);
    }
    Store(ApplyElementwise(instruction, elements), result, i);
  }
  return result;
}

}  // namespace hlo2cpp::eval
