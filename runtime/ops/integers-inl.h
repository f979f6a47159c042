// HLO's ops on integers, other than division. They wrap, and none traps.
#if defined(HLO2CPP_RUNTIME_OPS_INTEGERS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_INTEGERS_INL_H_
#undef HLO2CPP_RUNTIME_OPS_INTEGERS_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_INTEGERS_INL_H_
#endif

#include "runtime/ops/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

template <typename T>
HWY_INLINE T WrappingAdd(T a, T b) {
  return static_cast<T>(static_cast<hwy::MakeUnsigned<T>>(a) +
                        static_cast<hwy::MakeUnsigned<T>>(b));
}

template <typename T>
HWY_INLINE T WrappingSub(T a, T b) {
  return static_cast<T>(static_cast<hwy::MakeUnsigned<T>>(a) -
                        static_cast<hwy::MakeUnsigned<T>>(b));
}

template <typename T>
HWY_INLINE T WrappingMul(T a, T b) {
  return static_cast<T>(static_cast<hwy::MakeUnsigned<T>>(a) *
                        static_cast<hwy::MakeUnsigned<T>>(b));
}

template <typename T>
HWY_INLINE T WrappingNeg(T x) {
  return WrappingSub(T{0}, x);
}

template <typename T>
HWY_INLINE T WrappingAbs(T x) {
  return x < 0 ? WrappingNeg(x) : x;
}

template <typename T>
HWY_INLINE T Larger(T a, T b) {
  return a > b ? a : b;
}

template <typename T>
HWY_INLINE T Smaller(T a, T b) {
  return a < b ? a : b;
}

template <typename T>
HWY_INLINE T IntegerSign(T x) {
  return x > 0 ? 1 : x == 0 ? 0 : static_cast<T>(-1);
}

template <typename T>
T IntegerPow(T base, T exponent) {
  if constexpr (std::is_signed_v<T>) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
  }
  T power = 1;
  for (auto bits = static_cast<hwy::MakeUnsigned<T>>(exponent); bits != 0; bits >>= 1) {
    if ((bits & 1) != 0) power = WrappingMul(power, base);
    base = WrappingMul(base, base);
  }
  return power;
}

// Counts are unsigned, and one of the width or more shifts everything out.
template <typename T>
HWY_INLINE T ShiftLeft(T x, T count) {
  using U = hwy::MakeUnsigned<T>;
  return static_cast<U>(count) < 8 * sizeof(T) ? static_cast<T>(static_cast<U>(x) << count) : 0;
}

// Arithmetic for a signed type, logical for an unsigned one.
template <typename T>
HWY_INLINE T ShiftRight(T x, T count) {
  if (static_cast<hwy::MakeUnsigned<T>>(count) < 8 * sizeof(T)) return x >> count;
  return std::is_signed_v<T> ? x >> (8 * sizeof(T) - 1) : 0;
}

template <typename T>
HWY_INLINE T LeadingZeros(T x) {
  return x == 0 ? 8 * sizeof(T) : CountLeadingZeros(x) - (64 - 8 * sizeof(T));
}

template <typename T>
HWY_INLINE T CountOnes(T x) {
  return CountSetBits(x);
}

template <class D>
HWY_INLINE hn::Vec<D> WrappingMul(D d, hn::Vec<D> a, hn::Vec<D> b) {
  const hn::RebindToUnsigned<D> du;
  return hn::BitCast(d, hn::Mul(hn::BitCast(du, a), hn::BitCast(du, b)));
}

template <class D>
HWY_INLINE hn::Vec<D> WrappingNeg(D d, hn::Vec<D> x) {
  return hn::Sub(hn::Zero(d), x);
}

template <class D>
HWY_INLINE hn::Vec<D> WrappingAbs(D d, hn::Vec<D> x) {
  return hn::Max(x, WrappingNeg(d, x));
}

// (a + b + 1) / 2 of unsigned lanes. Highway 1.0.3's overflows on SVE.
template <class D>
HWY_INLINE hn::Vec<D> Average(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
  if constexpr (HWY_HAVE_SCALABLE) {
    return hn::Sub(hn::Or(a, b), hn::ShiftRight<1>(hn::Xor(a, b)));
  } else {
    return hn::AverageRound(a, b);
  }
}

template <class D>
HWY_INLINE hn::Vec<D> IntegerSign(D d, hn::Vec<D> x) {
  const auto at_most_one = hn::Min(x, hn::Set(d, 1));
  if constexpr (std::is_signed_v<hn::TFromD<D>>) return hn::Max(at_most_one, hn::Set(d, -1));
  return at_most_one;
}

template <class D>
HWY_INLINE hn::Vec<D> IntegerPow(D d, hn::Vec<D> base, hn::Vec<D> exponent) {
  return PerLane(d, d, base, exponent, IntegerPow<hn::TFromD<D>>);
}

template <class D>
HWY_INLINE hn::Vec<D> LeadingZeros(D d, hn::Vec<D> x) {
  using T = hn::TFromD<D>;
  return PerLane(d, d, x, x, [](T lane, T) HWY_ATTR { return LeadingZeros(lane); });
}

template <class D>
HWY_INLINE hn::Vec<D> ShiftLeft(D d, hn::Vec<D> x, hn::Vec<D> count) {
  const hn::RebindToUnsigned<D> du;
  const auto last = hn::Set(du, 8 * sizeof(hn::TFromD<D>) - 1);
  const auto bits = hn::BitCast(du, count);
  return hn::BitCast(
      d, hn::IfThenZeroElse(hn::Gt(bits, last), Shl(du, hn::BitCast(du, x), hn::And(bits, last))));
}

template <class D>
HWY_INLINE hn::Vec<D> ShiftRight(D d, hn::Vec<D> x, hn::Vec<D> count) {
  const hn::RebindToUnsigned<D> du;
  const auto last = hn::Set(du, 8 * sizeof(hn::TFromD<D>) - 1);
  const auto bits = hn::BitCast(du, count);
  const auto shifted = Shr(d, x, hn::BitCast(d, hn::Min(bits, last)));
  if constexpr (std::is_signed_v<hn::TFromD<D>>) return shifted;
  return hn::IfThenZeroElse(hn::RebindMask(d, hn::Gt(bits, last)), shifted);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_INTEGERS_INL_H_
