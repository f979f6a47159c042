#include "compiler/eval/arithmetic.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::eval {
namespace {

// Integers are extended to 64 bits, and results are wrapped by the caller.

bool IsNegative(ElementType type, uint64_t value) { return IsSigned(type) && value >> 63 != 0; }

uint64_t Magnitude(ElementType type, uint64_t value) {
  return IsNegative(type, value) ? -value : value;
}

uint64_t Quotient(ElementType type, uint64_t a, uint64_t b) {
  if (b == 0) return ~uint64_t{0};
  const uint64_t magnitude = Magnitude(type, a) / Magnitude(type, b);
  return IsNegative(type, a) != IsNegative(type, b) ? -magnitude : magnitude;
}

uint64_t IntegerPower(ElementType type, uint64_t base, uint64_t exponent) {
  if (IsNegative(type, exponent) && Magnitude(type, base) != 1) return 0;
  uint64_t power = 1;
  for (; exponent != 0; exponent /= 2, base *= base) {
    if (exponent % 2 != 0) power *= base;
  }
  return power;
}

uint64_t HighHalfOfProduct(ElementType type, Element x, Element y) {
  const unsigned width = BitWidth(type);
  const auto widen = [&](Element factor) {
    const llvm::APInt narrow(width, factor.bits);
    return IsSigned(type) ? narrow.sext(2 * width) : narrow.zext(2 * width);
  };
  return (widen(x) * widen(y)).lshr(width).getZExtValue();
}

uint64_t IntegerValue(Opcode opcode, ElementType type, Element x, Element y) {
  const uint64_t a = ToInteger(type, x);
  const uint64_t b = ToInteger(type, y);
  const unsigned width = BitWidth(type);
  // clang-format off
  switch (opcode) {
    case Opcode::kAbs: return Magnitude(type, a);
    case Opcode::kAdd: return type == ElementType::kPred ? a | b : a + b;
    case Opcode::kAnd: return a & b;
    case Opcode::kCountLeadingZeros: return a == 0 ? width : width - 1 - llvm::Log2_64(x.bits);
    case Opcode::kDivide: return Quotient(type, a, b);
    case Opcode::kMultiply: return a * b;
    case Opcode::kMultiplyHigh: return HighHalfOfProduct(type, x, y);
    case Opcode::kNegate: return -a;
    case Opcode::kNot: return ~a;
    case Opcode::kOr: return a | b;
    case Opcode::kPopcnt: return std::bitset<64>(x.bits).count();
    case Opcode::kPower: return IntegerPower(type, a, b);
    case Opcode::kRemainder: return a - Quotient(type, a, b) * b;
    case Opcode::kShiftLeft: return y.bits < width ? x.bits << y.bits : 0;
    case Opcode::kShiftRightArithmetic:
      return llvm::SignExtend64(x.bits, width) >> std::min<uint64_t>(y.bits, width - 1);
    case Opcode::kShiftRightLogical: return y.bits < width ? x.bits >> y.bits : 0;
    case Opcode::kSign: return IsNegative(type, a) ? ~uint64_t{0} : uint64_t{a != 0};
    case Opcode::kSubtract: return a - b;
    case Opcode::kXor: return a ^ b;
    default: llvm_unreachable("not an op on integers");
  }
  // clang-format on
}

// The functions that the standard library gives for real and complex numbers alike.
template <typename T>
T Elementary(Opcode opcode, T a) {
  // clang-format off
  switch (opcode) {
    case Opcode::kAcos: return std::acos(a);
    case Opcode::kAcosh: return std::acosh(a);
    case Opcode::kAsin: return std::asin(a);
    case Opcode::kAsinh: return std::asinh(a);
    case Opcode::kAtanh: return std::atanh(a);
    case Opcode::kCos: return std::cos(a);
    case Opcode::kCosh: return std::cosh(a);
    case Opcode::kExp: return std::exp(a);
    case Opcode::kLog: return std::log(a);
    case Opcode::kLogistic: return T(1) / (T(1) + std::exp(-a));
    case Opcode::kRsqrt: return T(1) / std::sqrt(a);
    case Opcode::kSin: return std::sin(a);
    case Opcode::kSinh: return std::sinh(a);
    case Opcode::kTan: return std::tan(a);
    case Opcode::kTanh: return std::tanh(a);
    default: llvm_unreachable("not an elementary function");
  }
  // clang-format on
}

// By the recurrence, up to where a few terms of the asymptotic series are enough.
Real Digamma(Real x) {
  if (x == 0) return -1 / x;
  if (x < 0) {
    const Real pi = std::acos(Real{-1});
    const Real offset = x - std::round(x);
    return offset == 0 ? std::numeric_limits<Real>::quiet_NaN()
                       : Digamma(1 - x) - pi / std::tan(pi * offset);
  }
  Real sum = 0;
  while (x < 64) sum -= 1 / x++;
  const Real s = 1 / (x * x);
  const Real series = s * (1 - s * (1 - s * (Real{10} / 21 - s * Real{0.5})) / 10) / 12;
  return sum + std::log(x) - 1 / (2 * x) - series;
}

template <typename T>
T RealFunction(Opcode opcode, T a, T b) {
  // clang-format off
  switch (opcode) {
    case Opcode::kAtan2: return std::atan2(a, b);
    case Opcode::kCbrt: return std::cbrt(a);
    case Opcode::kDigamma: return static_cast<T>(Digamma(a));
    case Opcode::kLgamma: return std::lgamma(a);
    case Opcode::kExp2: return std::exp2(a);
    case Opcode::kLog2: return std::log2(a);
    case Opcode::kErf: return std::erf(a);
    case Opcode::kExpm1: return std::expm1(a);
    case Opcode::kHypot: return std::hypot(a, b);
    case Opcode::kLog1p: return std::log1p(a);
    case Opcode::kPower: return std::pow(a, b);
    default: return Elementary(opcode, a);
  }
  // clang-format on
}

// A double has over twice the digits of any narrower type, so rounding a basic operation first to
// a double and then to that type is the same as rounding it once.
double FloatValue(Opcode opcode, ElementType type, double a, double b) {
  // clang-format off
  switch (opcode) {
    case Opcode::kAdd: return a + b;
    case Opcode::kCeil: return std::ceil(a);
    case Opcode::kDivide: return a / b;
    case Opcode::kFloor: return std::floor(a);
    case Opcode::kMultiply: return a * b;
    case Opcode::kRemainder: return std::fmod(a, b);
    case Opcode::kRoundNearestAfz: return std::round(a);
    case Opcode::kRoundNearestEven: return std::nearbyint(a);
    case Opcode::kSign: return a == 0 || std::isnan(a) ? a : std::copysign(1.0, a);
    case Opcode::kSqrt: return std::sqrt(a);
    case Opcode::kSubtract: return a - b;
    default:
      return type == ElementType::kF64 ? static_cast<double>(RealFunction<Real>(opcode, a, b))
                                       : RealFunction(opcode, a, b);
  }
  // clang-format on
}

// Unlike operator*, this does not recover an infinity from a product of NaNs.
Complex ComplexProduct(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

Complex ComplexExpm1(Complex z) {
  if (!(std::abs(z.real()) < 1)) return std::exp(z) - Real{1};
  const Real half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

Complex ComplexLog1p(Complex z) {
  if (!(std::abs(z) < 0.5)) return std::log(z + Real{1});
  return {std::log1p(2 * z.real() + std::norm(z)) / 2, std::atan2(z.imag(), 1 + z.real())};
}

Complex ComplexPower(Complex base, Complex exponent) {
  if (exponent == Real{0} || base == Real{1}) return 1;
  if (base == Real{0} && exponent.real() > 0) return 0;
  return std::exp(exponent * std::log(base));
}

Complex ComplexAtan2(Complex y, Complex x) {
  const Complex turned(x.real() - y.imag(), x.imag() + y.real());  // x + iy
  const Complex logarithm = std::log(turned / std::sqrt(x * x + y * y));
  return {logarithm.imag(), -logarithm.real()};
}

Complex ComplexValue(Opcode opcode, Complex a, Complex b) {
  using Narrower = std::complex<double>;  // In which a sum is rounded as FloatValue's is.
  // clang-format off
  switch (opcode) {
    case Opcode::kAdd: return Narrower(a) + Narrower(b);
    case Opcode::kAtan2: return ComplexAtan2(a, b);
    case Opcode::kCbrt: return ComplexPower(a, Real{1} / 3);
    case Opcode::kDivide: return a / b;
    case Opcode::kExp2: return std::exp(a * std::log(Real{2}));
    case Opcode::kExpm1: return ComplexExpm1(a);
    case Opcode::kLog1p: return ComplexLog1p(a);
    case Opcode::kLog2: return std::log(a) / std::log(Real{2});
    case Opcode::kMultiply: return ComplexProduct(a, b);
    case Opcode::kNegate: return -a;
    case Opcode::kPower: return ComplexPower(a, b);
    case Opcode::kSign: return a == Real{0} ? a : a / std::abs(a);
    case Opcode::kSqrt: return std::sqrt(a);
    case Opcode::kSubtract: return Narrower(a) - Narrower(b);
    default: return Elementary(opcode, a);
  }
  // clang-format on
}

uint64_t SignBit(ElementType type) { return uint64_t{1} << (BitWidth(type) - 1); }

}  // namespace

Element IntegerOp(Opcode opcode, ElementType type, Element a, Element b) {
  return FromInteger(type, IntegerValue(opcode, type, a, b));
}

Element FloatOp(Opcode opcode, ElementType type, Element a, Element b) {
  if (type == ElementType::kF8E8M0FNU) {  // It has no sign bit.
    constexpr ElementType kWide = ElementType::kF64;
    return Convert(kWide, type,
                   FloatOp(opcode, kWide, Convert(type, kWide, a), Convert(type, kWide, b)));
  }
  if (opcode == Opcode::kAbs) return {a.bits & ~SignBit(type)};
  if (opcode == Opcode::kNegate) return {a.bits ^ SignBit(type)};
  const double value =
      FloatValue(opcode, type, DecodeFloat(type, a.bits), DecodeFloat(type, b.bits));
  return {EncodeFloat(type, value)};
}

Element ComplexOp(Opcode opcode, ElementType type, Element a, Element b) {
  if (opcode == Opcode::kAbs) return FromComplex(RealType(type), std::abs(ToComplex(type, a)));
  return FromComplex(type, ComplexValue(opcode, ToComplex(type, a), ToComplex(type, b)));
}

Element MultiplyAdd(ElementType type, Element a, Element b, Element c) {
  const double x = DecodeFloat(type, a.bits);
  const double y = DecodeFloat(type, b.bits);
  const double addend = DecodeFloat(type, c.bits);
  double sum = std::fma(x, y, addend);
  if (type != ElementType::kF64 && std::isfinite(sum)) {
    // An inexact sum is made odd, so that the second rounding cannot take it for a tie.
    const double product = x * y;  // Exact.
    const double error =
        std::abs(product) > std::abs(addend) ? (product - sum) + addend : (addend - sum) + product;
    if (error != 0 && llvm::bit_cast<uint64_t>(sum) % 2 == 0) {
      sum = std::nextafter(sum, error * std::numeric_limits<double>::infinity());
    }
  }
  return {EncodeFloat(type, sum)};
}

Element ReducePrecision(ElementType type, Element element, const Precision& precision) {
  if (type == ElementType::kF8E4M3FN || type == ElementType::kF8E8M0FNU) {
    // Their top exponent is not for infinities.
    const Element wider = Convert(type, ElementType::kF32, element);
    return Convert(ElementType::kF32, type, ReducePrecision(ElementType::kF32, wider, precision));
  }
  if (std::isnan(DecodeFloat(type, element.bits))) return element;
  const ElementTypeInfo& format = Info(type);
  const uint64_t sign = element.bits & SignBit(type);
  uint64_t magnitude = element.bits ^ sign;
  if (precision.mantissa_bits < format.mantissa_bits) {
    const uint64_t unit = uint64_t{1} << (format.mantissa_bits - precision.mantissa_bits);
    const uint64_t is_odd = magnitude / unit % 2;
    magnitude = (magnitude + unit / 2 - 1 + is_odd) / unit * unit;
  }
  if (precision.exponent_bits < format.exponent_bits) {
    const auto bias = [](int64_t bits) { return (int64_t{1} << (bits - 1)) - 1; };
    const int64_t exponent =
        static_cast<int64_t>(magnitude >> format.mantissa_bits) - bias(format.exponent_bits);
    if (exponent > bias(precision.exponent_bits)) {
      magnitude = EncodeFloat(type, std::numeric_limits<double>::infinity());
    } else if (exponent <= -bias(precision.exponent_bits)) {
      magnitude = 0;
    }
  }
  return {sign | magnitude};
}

}  // namespace hlo2cpp::eval
