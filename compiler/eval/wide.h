// Whole arrays in a wide type T: Real, Complex, or uint64_t for integers, whose arithmetic wraps.
#ifndef HLO2CPP_COMPILER_EVAL_WIDE_H_
#define HLO2CPP_COMPILER_EVAL_WIDE_H_

#include <cstdint>
#include <type_traits>
#include <vector>

#include "compiler/eval/element.h"

namespace hlo2cpp::eval {

template <typename T>
std::vector<T> Widen(const Literal& literal) {
  std::vector<T> values(literal.size());
  const ElementType type = literal.type();
  for (int64_t i = 0, size = literal.size(); i < size; ++i) {
    if constexpr (std::is_same_v<T, Complex>) {
      values[i] = ToComplex(type, Load(literal, i));
    } else if constexpr (std::is_same_v<T, Real>) {
      values[i] = ToComplex(type, Load(literal, i)).real();
    } else {
      const ElementType integer = IsUnsigned(type) ? ElementType::kU64 : ElementType::kS64;
      values[i] = Convert(type, integer, Load(literal, i)).bits;
    }
  }
  return values;
}

template <typename T>
Literal Narrow(const Shape& shape, const std::vector<T>& values) {
  Literal literal(shape);
  for (int64_t i = 0, size = literal.size(); i < size; ++i) {
    if constexpr (std::is_same_v<T, uint64_t>) {
      Store(Convert(ElementType::kU64, shape.type(), {values[i]}), literal, i);
    } else {
      Store(FromComplex(shape.type(), values[i]), literal, i);
    }
  }
  return literal;
}

// Calls `function` with a zero of the wide type that suits `type`.
template <typename Function>
auto WithWideType(ElementType type, Function function) {
  if (IsComplex(type)) return function(Complex());
  if (IsFloat(type)) return function(Real());
  return function(uint64_t());
}

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_WIDE_H_
