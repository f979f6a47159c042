// One element of any type, and the conversions between types.
#ifndef HLO2CPP_COMPILER_EVAL_ELEMENT_H_
#define HLO2CPP_COMPILER_EVAL_ELEMENT_H_

#include <complex>
#include <cstdint>
#include <cstring>

#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp::eval {

// The bytes that a Literal holds for an element, then zeros. Its type is kept elsewhere.
struct Element {
  uint64_t bits = 0;
  uint64_t high_bits = 0;  // Only c128 reaches here.
};

// What inexact operations work in before they round.
using Real = long double;
using Complex = std::complex<Real>;

inline Element Load(const Literal& literal, int64_t i) {
  const int width = ByteWidth(literal.type());
  Element element;
  std::memcpy(static_cast<void*>(&element), &literal.bytes()[i * width], width);
  return element;
}

inline void Store(Element element, Literal& literal, int64_t i) {
  const int width = ByteWidth(literal.type());
  std::memcpy(&literal.mutable_bytes()[i * width], &element, width);
}

// Wraps `value` to the width of an integer type.
Element FromInteger(ElementType type, uint64_t value);
// Of integers and pred: sign-extended for signed types.
uint64_t ToInteger(ElementType type, Element element);

// The value of an element of any type.
Complex ToComplex(ElementType type, Element element);
// As `convert` would make it: a real type takes the real part, and an integer type saturates.
Element FromComplex(ElementType type, Complex value);

// HLO's `convert`.
Element Convert(ElementType from, ElementType to, Element element);

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_ELEMENT_H_
