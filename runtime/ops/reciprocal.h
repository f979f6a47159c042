// A divisor's reciprocal to twice the usual precision, with which x / divisor is
// fma(x, head, x * tail). That is the correctly rounded quotient for most divisors, as Brisebarre,
// Muller and Raina showed in 2004, and the compiler checks that it is for each.
#ifndef HLO2CPP_RUNTIME_OPS_RECIPROCAL_H_
#define HLO2CPP_RUNTIME_OPS_RECIPROCAL_H_

#include <limits>

#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

// Both have the divisor's sign, so that zeros and infinities come out right.
template <typename T>
struct Reciprocal {
  T head;
  T tail;
};

inline float FusedMulAdd(float a, float b, float c) { return HLO2CPP_LIBC(fmaf)(a, b, c); }
inline double FusedMulAdd(double a, double b, double c) { return HLO2CPP_LIBC(fma)(a, b, c); }

// The divisor is a constant, so the C++ compiler works this out.
template <typename T>
HLO2CPP_ALWAYS_INLINE Reciprocal<T> ReciprocalOf(T divisor) {
  constexpr T kJustUnderOne = 1 - std::numeric_limits<T>::epsilon() / 2;
  const T nearest = 1 / divisor;
  const T head = FusedMulAdd(-nearest, divisor, T{1}) < 0 ? nearest * kJustUnderOne : nearest;
  return {head, FusedMulAdd(-head, divisor, T{1}) / divisor};
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_OPS_RECIPROCAL_H_
