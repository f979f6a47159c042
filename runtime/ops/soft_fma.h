// A fused multiply-add in integers, for C libraries whose fma rounds twice, as newlib's does.
#ifndef HLO2CPP_RUNTIME_OPS_SOFT_FMA_H_
#define HLO2CPP_RUNTIME_OPS_SOFT_FMA_H_

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

namespace soft_fma {

// (high * 2^64 + low) * 2^exponent, with a sign.
struct Wide {
  bool is_negative;
  int exponent;
  uint64_t high;
  uint64_t low;

  // The last bit remembers whether any were lost, which is all that rounding needs of them.
  void RaiseExponentTo(int wanted) {
    for (; exponent < wanted && (high != 0 || low > 1); ++exponent, high >>= 1)
      low = high << 63 | low >> 1 | (low & 1);
    exponent = wanted;
  }
};

template <typename T>
struct Format {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr int kSignBit = 8 * sizeof(T) - 1;
  // Of the last bit of a denormal.
  static constexpr int kLeastExponent = std::numeric_limits<T>::min_exponent - 1 - kFractionBits;
  static constexpr int kFieldOfInfinity = (1 << (kSignBit - kFractionBits)) - 1;

  // Into `low`, with its first bit at 62. It is finite, and not zero.
  static Wide Split(T x) {
    Bits bits;
    std::memcpy(&bits, &x, sizeof(x));
    const int field = static_cast<int>(bits >> kFractionBits) & kFieldOfInfinity;
    const uint64_t one = uint64_t{1} << kFractionBits;
    const uint64_t digits = (bits & (one - 1)) | (field != 0 ? one : 0);
    const int shift = CountLeadingZeros(digits) - 1;
    return {bits >> kSignBit != 0, kLeastExponent + (field != 0 ? field - 1 : 0) - shift, 0,
            digits << shift};
  }

  // To the nearest, or else the even. It is not zero.
  static T Round(Wide x) {
    for (; x.high == 0; --x.exponent, x.low <<= 1) x.high = x.low >> 63;
    int last = x.exponent + 127 - CountLeadingZeros(x.high) - kFractionBits;
    if (last < kLeastExponent) last = kLeastExponent;
    if (last - kLeastExponent >= kFieldOfInfinity - 1)
      return x.is_negative ? -std::numeric_limits<T>::infinity()
                           : std::numeric_limits<T>::infinity();
    x.RaiseExponentTo(last - 2);
    const uint64_t digits = (x.low + 1 + (x.low >> 2 & 1)) >> 2;
    // The leading digit adds one to the field, and a carry from rounding adds another.
    const auto bits =
        static_cast<Bits>((uint64_t{x.is_negative} << kSignBit) +
                          (static_cast<uint64_t>(last - kLeastExponent) << kFractionBits) + digits);
    T result;
    std::memcpy(&result, &bits, sizeof(bits));
    return result;
  }
};

inline Wide Multiply(Wide a, Wide b) {
  constexpr uint64_t kHalf = 0xffffffff;
  const uint64_t lows = (a.low & kHalf) * (b.low & kHalf);
  const uint64_t middle =
      (a.low >> 32) * (b.low & kHalf) + (a.low & kHalf) * (b.low >> 32) + (lows >> 32);
  return {a.is_negative != b.is_negative, a.exponent + b.exponent,
          (a.low >> 32) * (b.low >> 32) + (middle >> 32), middle << 32 | (lows & kHalf)};
}

inline Wide Add(Wide a, Wide b) {
  a.exponent < b.exponent ? a.RaiseExponentTo(b.exponent) : b.RaiseExponentTo(a.exponent);
  const bool is_less = a.high != b.high ? a.high < b.high : a.low < b.low;
  Wide sum = is_less ? b : a;
  const Wide other = is_less ? a : b;
  if (sum.is_negative == other.is_negative) {
    sum.low += other.low;
    sum.high += other.high + (sum.low < other.low ? 1 : 0);
  } else {
    sum.high -= other.high + (sum.low < other.low ? 1 : 0);
    sum.low -= other.low;
  }
  return sum;
}

}  // namespace soft_fma

template <typename T>
HLO2CPP_NOINLINE T SoftFma(T a, T b, T c) {
  using Format = soft_fma::Format<T>;
  constexpr T kMax = std::numeric_limits<T>::max();
  const auto is_finite = [](T x) { return x >= -kMax && x <= kMax; };
  if (!is_finite(a) || !is_finite(b) || a == 0 || b == 0) return a * b + c;
  if (!is_finite(c)) return c + c;
  if (c == 0) return a * b;
  const soft_fma::Wide addend = Format::Split(c);
  const soft_fma::Wide sum =
      Add(Multiply(Format::Split(a), Format::Split(b)),
          {addend.is_negative, addend.exponent - 62, addend.low >> 2, addend.low << 62});
  return sum.high == 0 && sum.low == 0 ? 0 : Format::Round(sum);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OPS_SOFT_FMA_H_
