#include "compiler/hlo/graph/literal.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

// The fields of a float under 32 bits. LLVM 14's APFloat has no 8-bit formats.
struct NarrowFormat {
  explicit NarrowFormat(ElementType type)
      : mantissa_bits(Info(type).mantissa_bits),
        bias((1 << (Info(type).exponent_bits - 1)) - 1),
        sign(uint64_t{1} << (BitWidth(type) - 1)),
        has_infinity(type != ElementType::kF8E4M3FN),
        overflow(has_infinity ? (sign - 1) >> mantissa_bits << mantissa_bits : sign - 1),
        nan(overflow | uint64_t{1} << (mantissa_bits - 1)) {}

  int mantissa_bits;
  int bias;
  uint64_t sign;
  bool has_infinity;
  uint64_t overflow;  // The first magnitude that is not finite.
  uint64_t nan;
};

// f8e8m0fnu is a biased exponent alone: it has no sign, no zero and no infinity.
constexpr int kExponentOnlyBias = 127;
constexpr uint64_t kExponentOnlyNan = 0xff;

double DecodeExponentOnly(uint64_t bits) {
  if (bits == kExponentOnlyNan) return std::numeric_limits<double>::quiet_NaN();
  return std::ldexp(1.0, static_cast<int>(bits) - kExponentOnlyBias);
}

// Halves round up, as in XLA.
uint64_t EncodeExponentOnly(double value) {
  if (!(value > 0) || std::isinf(value)) return kExponentOnlyNan;
  int exponent = 0;
  if (std::frexp(value, &exponent) < 0.75) --exponent;
  return std::clamp<int64_t>(exponent + kExponentOnlyBias, 0, kExponentOnlyNan);
}

}  // namespace

double DecodeFloat(ElementType type, uint64_t bits) {
  if (type == ElementType::kF64) return llvm::bit_cast<double>(bits);
  if (type == ElementType::kF32) return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == ElementType::kF8E8M0FNU) return DecodeExponentOnly(bits);
  const NarrowFormat format(type);
  const uint64_t magnitude = bits & (format.sign - 1);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude < format.overflow) {
    const int exponent = std::max(static_cast<int>(magnitude >> format.mantissa_bits), 1);
    const uint64_t significand = magnitude - (uint64_t{exponent - 1U} << format.mantissa_bits);
    value =
        std::ldexp(static_cast<double>(significand), exponent - format.bias - format.mantissa_bits);
  } else if (magnitude == format.overflow && format.has_infinity) {
    value = std::numeric_limits<double>::infinity();
  }
  return std::copysign(value, (bits & format.sign) != 0 ? -1.0 : 1.0);
}

uint64_t EncodeFloat(ElementType type, double value) {
  if (type == ElementType::kF64) return llvm::bit_cast<uint64_t>(value);
  if (type == ElementType::kF32) return llvm::bit_cast<uint32_t>(static_cast<float>(value));
  if (type == ElementType::kF8E8M0FNU) return EncodeExponentOnly(value);
  const NarrowFormat format(type);
  const uint64_t sign = std::signbit(value) ? format.sign : 0;
  if (std::isnan(value)) return sign | format.nan;
  if (std::isinf(value)) return sign | format.overflow;
  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  const auto significand = static_cast<uint64_t>(
      std::nearbyint(std::ldexp(std::abs(value), format.mantissa_bits - exponent)));
  const uint64_t below = static_cast<uint64_t>(exponent + format.bias - 1) << format.mantissa_bits;
  return sign | std::min(below + significand, format.overflow);
}

Literal Literal::Scalar(ElementType type, double value) {
  Literal scalar{Shape(type)};
  if (IsComplex(type)) {
    scalar.SetComplex(0, value);
  } else if (IsFloat(type)) {
    scalar.SetFloat(0, value);
  } else {
    scalar.SetBits(0, value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                                : static_cast<uint64_t>(value));
  }
  return scalar;
}

Literal Literal::ScalarFromBits(ElementType type, uint64_t bits) {
  Literal scalar{Shape(type)};
  scalar.SetBits(0, bits);
  return scalar;
}

uint64_t Literal::GetBits(int64_t i) const {
  const int width = ByteWidth(type());
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes_[i * width], width);
  return bits;
}

void Literal::SetBits(int64_t i, uint64_t bits) {
  const int width = ByteWidth(type());
  bits &= llvm::maskTrailingOnes<uint64_t>(BitWidth(type()));
  std::memcpy(&bytes_[i * width], &bits, width);
}

int64_t Literal::GetInteger(int64_t i) const {
  return IsSigned(type()) ? llvm::SignExtend64(GetBits(i), BitWidth(type()))
                          : static_cast<int64_t>(GetBits(i));
}

std::complex<double> Literal::GetComplex(int64_t i) const {
  const ElementType part = RealType(type());
  const int width = ByteWidth(part);
  uint64_t real = 0;
  uint64_t imag = 0;
  std::memcpy(&real, &bytes_[2 * i * width], width);
  std::memcpy(&imag, &bytes_[(2 * i + 1) * width], width);
  return {DecodeFloat(part, real), DecodeFloat(part, imag)};
}

void Literal::SetComplex(int64_t i, std::complex<double> value) {
  const ElementType part = RealType(type());
  const int width = ByteWidth(part);
  const uint64_t real = EncodeFloat(part, value.real());
  const uint64_t imag = EncodeFloat(part, value.imag());
  std::memcpy(&bytes_[2 * i * width], &real, width);
  std::memcpy(&bytes_[(2 * i + 1) * width], &imag, width);
}

void Literal::CopyElement(int64_t i, const Literal& source, int64_t source_i) {
  const int width = ByteWidth(type());
  std::memmove(&bytes_[i * width], &source.bytes_[source_i * width], width);
}

bool Literal::IsSplat() const {
  return !bytes_.empty() &&
         std::equal(bytes_.begin() + ByteWidth(type()), bytes_.end(), bytes_.begin());
}

}  // namespace hlo2cpp
