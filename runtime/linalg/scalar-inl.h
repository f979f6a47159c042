// Real and complex numbers under one set of names. A complex type is any class with std::complex's
// interface, so that real routines do not pay for <complex>.
#if defined(HLO2CPP_RUNTIME_LINALG_SCALAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_SCALAR_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_SCALAR_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_SCALAR_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

template <typename T>
constexpr bool kIsReal = std::is_floating_point_v<T>;

template <typename T>
HWY_INLINE auto Re(T x) {
  if constexpr (kIsReal<T>) {
    return x;
  } else {
    return x.real();
  }
}

template <typename T>
using Real = decltype(Re(T()));

template <typename T>
HWY_INLINE Real<T> Im([[maybe_unused]] T x) {
  if constexpr (kIsReal<T>) {
    return 0;
  } else {
    return x.imag();
  }
}

template <bool kEnabled = true, typename T>
HWY_INLINE T Conj(T x) {
  if constexpr (kIsReal<T> || !kEnabled) {
    return x;
  } else {
    return T(x.real(), -x.imag());
  }
}

template <typename R>
constexpr R kEpsilon = std::numeric_limits<R>::epsilon();
template <typename R>
constexpr R kHuge = std::numeric_limits<R>::max();
// A sum this large has lost nothing that matters to underflow.
template <typename R>
constexpr R kTiny = std::numeric_limits<R>::min() / (kEpsilon<R> * kEpsilon<R>);
template <typename R>
constexpr R kNan = std::numeric_limits<R>::quiet_NaN();

HWY_INLINE float Sqrt(float x) { return HLO2CPP_LIBC(sqrtf)(x); }
HWY_INLINE double Sqrt(double x) { return HLO2CPP_LIBC(sqrt)(x); }
template <typename T, typename = std::enable_if_t<!kIsReal<T>>>
T Sqrt(T x) {
  return sqrt(x);
}
HWY_INLINE float CopySign(float x, float sign) { return HLO2CPP_LIBC(copysignf)(x, sign); }
HWY_INLINE double CopySign(double x, double sign) { return HLO2CPP_LIBC(copysign)(x, sign); }

template <typename T>
constexpr T Min(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
constexpr T Max(T a, T b) {
  return b > a ? b : a;
}

template <typename T>
HWY_INLINE void Swap(T& a, T& b) {
  const T old_a = a;
  a = b;
  b = old_a;
}

// a * b + c
template <typename T>
HWY_INLINE T MulAdd(T a, T b, T c) {
  if constexpr (!kIsReal<T>) {
    // One addition to each part of c: GCC 12's vectoriser miscompiles sums that chain two.
    return T(MulAdd(Re(a), Re(b), -Im(a) * Im(b)) + Re(c),
             MulAdd(Re(a), Im(b), Im(a) * Re(b)) + Im(c));
  } else if constexpr (!kHasFma<T>) {
    return a * b + c;
  } else if constexpr (std::is_same_v<T, float>) {
    return HLO2CPP_LIBC(fmaf)(a, b, c);
  } else {
    return HLO2CPP_LIBC(fma)(a, b, c);
  }
}

// |re| + |im|: the absolute value of a real number, and LAPACK's measure of a pivot.
template <typename T>
HWY_INLINE Real<T> Magnitude(T x) {
  if constexpr (kIsReal<T>) {
    return CopySign(x, T(1));
  } else {
    return Magnitude(Re(x)) + Magnitude(Im(x));
  }
}

template <typename T>
HWY_INLINE Real<T> AbsSquared(T x) {
  return kIsReal<T> ? Re(x) * Re(x) : MulAdd(Re(x), Re(x), Im(x) * Im(x));
}

// The largest real or imaginary part in absolute value, or NaN if there is one.
template <typename T>
Real<T> LargestPart(const T* x, size_t count) {
  Real<T> largest = 0;
  bool has_nan = false;
  for (size_t i = 0; i < count; ++i) {
    largest = Max(largest, Max(Magnitude(Re(x[i])), Magnitude(Im(x[i]))));
    has_nan |= x[i] != x[i];
  }
  return has_nan ? kNan<Real<T>> : largest;
}

// A power of two near |x| whose reciprocal is normal too, so that scaling by either is exact.
template <typename R>
HWY_INLINE R PowerOfTwoNear(R x) {
  constexpr R kLeast = std::numeric_limits<R>::min();
  constexpr int kMantissaBits = std::numeric_limits<R>::digits - 1;
  R power = Min(Max(kLeast, Magnitude(x)), 1 / kLeast);
  hwy::MakeUnsigned<R> bits;
  std::memcpy(&bits, &power, sizeof(R));
  bits = bits >> kMantissaBits << kMantissaBits;
  std::memcpy(&power, &bits, sizeof(R));
  return power;
}

// sqrt(|a|^2 + |b|^2), without overflow or underflow on the way.
template <typename T>
HWY_INLINE Real<T> Hypot(T a, T b) {
  using R = Real<T>;
  const R sum = AbsSquared(a) + AbsSquared(b);
  if (HWY_LIKELY(sum >= kTiny<R> && sum <= kHuge<R>)) return Sqrt(sum);
  const R unit = PowerOfTwoNear(Max(Magnitude(a), Magnitude(b)));
  return Sqrt(AbsSquared(a / unit) + AbsSquared(b / unit)) * unit;
}

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_SCALAR_INL_H_
