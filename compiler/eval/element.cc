#include "compiler/eval/element.h"

#include <cmath>

#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::eval {
namespace {

Element Saturate(ElementType type, double value) {
  if (std::isnan(value)) return {};
  const int magnitude_bits = BitWidth(type) - (IsSigned(type) ? 1 : 0);
  const uint64_t greatest = llvm::maskTrailingOnes<uint64_t>(magnitude_bits);
  const double limit = std::ldexp(1.0, magnitude_bits);
  if (value >= limit) return FromInteger(type, greatest);
  if (value >= 0) return FromInteger(type, static_cast<uint64_t>(value));
  if (!IsSigned(type)) return {};
  return FromInteger(type, value <= -limit ? ~greatest : static_cast<int64_t>(value));
}

// A double that rounds to the float type `to` as the integer itself would.
double IntegerAsDouble(ElementType from, ElementType to, Element element) {
  const uint64_t value = ToInteger(from, element);
  const bool negative = IsSigned(from) && static_cast<int64_t>(value) < 0;
  uint64_t magnitude = negative ? -value : value;
  // Rounding twice could make a false tie, so the bits that a double lacks become one sticky bit.
  constexpr uint64_t kSticky = uint64_t{1} << 11;
  if (to != ElementType::kF64 && magnitude >> 53 != 0 && magnitude % kSticky != 0) {
    magnitude = (magnitude - magnitude % kSticky) | kSticky;
  }
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

}  // namespace

Element FromInteger(ElementType type, uint64_t value) {
  return {value & llvm::maskTrailingOnes<uint64_t>(BitWidth(type))};
}

uint64_t ToInteger(ElementType type, Element element) {
  return IsSigned(type) ? llvm::SignExtend64(element.bits, BitWidth(type)) : element.bits;
}

Complex ToComplex(ElementType type, Element element) {
  if (IsFloat(type)) return DecodeFloat(type, element.bits);
  if (IsComplex(type)) {
    const uint64_t imag = type == ElementType::kC64 ? element.bits >> 32 : element.high_bits;
    return {DecodeFloat(RealType(type), element.bits), DecodeFloat(RealType(type), imag)};
  }
  if (IsSigned(type)) return static_cast<Real>(static_cast<int64_t>(ToInteger(type, element)));
  return static_cast<Real>(element.bits);
}

Element FromComplex(ElementType type, Complex value) {
  const auto real = static_cast<double>(value.real());
  if (IsFloat(type)) return {EncodeFloat(type, real)};
  if (IsInteger(type)) return Saturate(type, real);
  if (type == ElementType::kPred) return {value != Complex()};
  const uint64_t low = EncodeFloat(RealType(type), real);
  const uint64_t high = EncodeFloat(RealType(type), static_cast<double>(value.imag()));
  return type == ElementType::kC64 ? Element{low | high << 32} : Element{low, high};
}

Element Convert(ElementType from, ElementType to, Element element) {
  if (from == to) return element;
  if (IsFloat(RealType(from)) || to == ElementType::kPred) {
    return FromComplex(to, ToComplex(from, element));
  }
  if (IsInteger(to)) return FromInteger(to, ToInteger(from, element));
  return FromComplex(to, IntegerAsDouble(from, RealType(to), element));
}

}  // namespace hlo2cpp::eval
