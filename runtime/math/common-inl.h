// What the math functions are built from. Each function takes float or double vectors of any
// length, is within 4 ulp everywhere, and treats NaN, infinities and zeros as C does. Its overload
// for scalars runs the same code on one lane, and so gives the same bits.
#if defined(HLO2CPP_RUNTIME_MATH_COMMON_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_COMMON_INL_H_
#undef HLO2CPP_RUNTIME_MATH_COMMON_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_COMMON_INL_H_
#endif

#include <cstddef>
#include <limits>
#include <type_traits>

#include "runtime/math/polynomials.h"
#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

#define HLO2CPP_OVERLOAD_FOR_SCALARS(function)                                       \
  template <typename T, typename... Others>                                          \
  std::enable_if_t<std::is_floating_point_v<T>, T> function(T x, Others... others) { \
    const hn::CappedTag<T, 1> d;                                                     \
    return hn::GetLane(function(d, hn::Set(d, x), hn::Set(d, others)...));           \
  }

namespace math {

inline constexpr double kLn2 = 0.6931471805599453;
inline constexpr double kPi = 3.141592653589793;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

template <typename T>
inline constexpr int kMantissaBits = std::numeric_limits<T>::digits - 1;
template <typename T>
inline constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;
// Adding this rounds a small number to an integer, which the sum holds in its low bits.
template <typename T>
inline constexpr double kRounder = 1.5 / std::numeric_limits<T>::epsilon();

template <class D>
HWY_INLINE hn::Vec<D> Splat(D d, double value) {
  return hn::Set(d, static_cast<hn::TFromD<D>>(value));
}

template <class D>
HWY_INLINE hn::Vec<D> Splat(D d, double for_float, double for_double) {
  return Splat(d, sizeof(hn::TFromD<D>) == sizeof(float) ? for_float : for_double);
}

template <class D>
HWY_INLINE hn::Vec<hn::RebindToUnsigned<D>> BitsOf(D /*d*/, hn::Vec<D> x) {
  return hn::BitCast(hn::RebindToUnsigned<D>(), x);
}

// Both keep a NaN in x, as x86's own instructions do with their second operand.
template <class D>
HWY_INLINE hn::Vec<D> AtMost(D /*d*/, hn::Vec<D> x, hn::Vec<D> limit) {
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3) return hn::Min(limit, x);
  return hn::IfThenElse(hn::Gt(x, limit), limit, x);
}

template <class D>
HWY_INLINE hn::Vec<D> AtLeast(D /*d*/, hn::Vec<D> x, hn::Vec<D> limit) {
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3) return hn::Max(limit, x);
  return hn::IfThenElse(hn::Lt(x, limit), limit, x);
}

// The terms from kFirst on, two a step.
template <size_t kFirst, class D, typename T, size_t kTerms>
HWY_INLINE hn::Vec<D> SumPairs(D d, hn::Vec<D> x, hn::Vec<D> square, const T (&c)[kTerms]) {
  if constexpr (kFirst + 1 == kTerms) {
    return hn::Set(d, c[kFirst]);
  } else {
    const auto pair = hn::MulAdd(hn::Set(d, c[kFirst + 1]), x, hn::Set(d, c[kFirst]));
    if constexpr (kFirst + 2 == kTerms) {
      return pair;
    } else {
      return hn::MulAdd(SumPairs<kFirst + 2>(d, x, square, c), square, pair);
    }
  }
}

// c[0] + c[1] x + ... by Horner's rule. A long tail goes in pairs, which halves its latency for one
// more multiplication.
template <size_t kFirst = 0, class D, typename T, size_t kTerms>
HWY_INLINE hn::Vec<D> Polynomial(D d, hn::Vec<D> x, const T (&c)[kTerms]) {
  const auto first = hn::Set(d, c[kFirst]);
  if constexpr (kFirst + 1 == kTerms) {
    return first;
  } else if constexpr (kTerms <= 5) {
    return hn::MulAdd(Polynomial<kFirst + 1>(d, x, c), x, first);
  } else {
    return hn::MulAdd(SumPairs<kFirst + 1>(d, x, hn::Mul(x, x), c), x, first);
  }
}

// x + x^3 P(x^2), given x^2.
template <class D, typename T, size_t kTerms>
HWY_INLINE hn::Vec<D> OddPolynomial(D d, hn::Vec<D> x, hn::Vec<D> square, const T (&c)[kTerms]) {
  return hn::MulAdd(hn::Mul(x, square), Polynomial(d, square, c), x);
}

// The integer nearest to x * factor, which must be small.
template <class D>
HWY_INLINE hn::Vec<D> RoundProduct(D d, hn::Vec<D> x, double factor) {
  const auto rounder = Splat(d, kRounder<hn::TFromD<D>>);
  return hn::Sub(hn::MulAdd(x, Splat(d, factor), rounder), rounder);
}

// 2^n, for an integer n that makes it a normal number.
template <class D>
HWY_INLINE hn::Vec<D> PowerOfTwo(D d, hn::Vec<D> n) {
  using T = hn::TFromD<D>;
  const auto biased = BitsOf(d, hn::Add(n, Splat(d, kRounder<T> + kExponentBias<T>)));
  return hn::BitCast(d, hn::ShiftLeft<kMantissaBits<T>>(biased));
}

// x * 2^n, for x near 1 and an integer n that may overflow or underflow it.
template <class D>
HWY_INLINE hn::Vec<D> Scale([[maybe_unused]] D d, hn::Vec<D> x, hn::Vec<D> n) {
  using T = hn::TFromD<D>;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // The masked forms, because GCC 12 warns of an uninitialised value within the plain ones.
  constexpr bool kIsFloat = sizeof(T) == sizeof(float);
  if constexpr (sizeof(x) == 64) {
    if constexpr (kIsFloat) return {_mm512_maskz_scalef_ps(0xFFFF, x.raw, n.raw)};
    if constexpr (!kIsFloat) return {_mm512_maskz_scalef_pd(0xFF, x.raw, n.raw)};
  } else if constexpr (sizeof(x) == 32) {
    if constexpr (kIsFloat) return {_mm256_scalef_ps(x.raw, n.raw)};
    if constexpr (!kIsFloat) return {_mm256_scalef_pd(x.raw, n.raw)};
  } else {
    if constexpr (kIsFloat) return {_mm_scalef_ps(x.raw, n.raw)};
    if constexpr (!kIsFloat) return {_mm_scalef_pd(x.raw, n.raw)};
  }
#else
  const auto both = BitsOf(d, hn::Add(n, Splat(d, kRounder<T> + 2 * kExponentBias<T>)));
  const auto half = hn::ShiftRight<1>(both);
  const auto first = hn::BitCast(d, hn::ShiftLeft<kMantissaBits<T>>(half));
  const auto second = hn::BitCast(d, hn::ShiftLeft<kMantissaBits<T>>(hn::Sub(both, half)));
  return hn::Mul(hn::Mul(x, first), second);
#endif
}

// The m in [sqrt(1/2), sqrt(2)) for which x = m * 2^exponent. x is positive and normal.
template <class D>
HWY_INLINE hn::Vec<D> SplitNormal(D d, hn::Vec<D> x, hn::Vec<D>& exponent) {
  using T = hn::TFromD<D>;
  const auto least = BitsOf(d, Splat(d, 0.7071067811865476));
  const auto shifted = hn::Add(BitsOf(d, x), hn::Sub(BitsOf(d, Splat(d, 1)), least));
  const auto biased =
      hn::Or(hn::ShiftRight<kMantissaBits<T>>(shifted), BitsOf(d, Splat(d, kRounder<T>)));
  exponent = hn::Sub(hn::BitCast(d, biased), Splat(d, kRounder<T> + kExponentBias<T>));
  const auto fraction = hn::AndNot(BitsOf(d, Splat(d, -kInfinity)), shifted);
  return hn::BitCast(d, hn::Add(fraction, least));
}

// The same for an x that may be denormal.
template <class D>
HWY_INLINE hn::Vec<D> Split(D d, hn::Vec<D> x, hn::Vec<D>& exponent) {
  const auto denormal = hn::Lt(x, hn::Set(d, std::numeric_limits<hn::TFromD<D>>::min()));
  const auto m =
      SplitNormal(d, hn::IfThenElse(denormal, hn::Mul(x, Splat(d, 0x1p54)), x), exponent);
  exponent = hn::Sub(exponent, hn::IfThenElseZero(denormal, Splat(d, 54)));
  return m;
}

template <class D>
HWY_INLINE hn::Mask<D> IsPositiveAndFinite(D d, hn::Vec<D> x) {
  return hn::And(hn::Gt(x, hn::Zero(d)), hn::Lt(x, Splat(d, kInfinity)));
}

// function(x, y) of each lane: the way to the C library, for rare arguments and for targets that
// lack the fused multiply-add on which an algorithm relies.
template <class D, typename T>
HWY_NOINLINE hn::Vec<D> EachLane(D d, T (*function)(T, T), hn::Vec<D> x, hn::Vec<D> y) {
  T xs[kMaxLanes<D>];
  T ys[kMaxLanes<D>];
  hn::StoreU(x, d, xs);
  hn::StoreU(y, d, ys);
  for (size_t i = 0; i < hn::Lanes(d); ++i) xs[i] = function(xs[i], ys[i]);
  return hn::LoadU(d, xs);
}

template <class D, typename T>
HWY_NOINLINE hn::Vec<D> EachLane(D d, T (*function)(T), hn::Vec<D> x) {
  T xs[kMaxLanes<D>];
  hn::StoreU(x, d, xs);
  for (size_t i = 0; i < hn::Lanes(d); ++i) xs[i] = function(xs[i]);
  return hn::LoadU(d, xs);
}

}  // namespace math

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_COMMON_INL_H_
