// The remainder of x / y that has the sign of x. It is exact.
#if defined(HLO2CPP_RUNTIME_MATH_FMOD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_FMOD_INL_H_
#undef HLO2CPP_RUNTIME_MATH_FMOD_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_FMOD_INL_H_
#endif

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

inline float LibraryFmod(float x, float y) { return HLO2CPP_LIBC(fmodf)(x, y); }
inline double LibraryFmod(double x, double y) { return HLO2CPP_LIBC(fmod)(x, y); }

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Fmod(D d, hn::Vec<D> x, hn::Vec<D> y) {
  using T = hn::TFromD<D>;
  if constexpr (!kHasFma<T>) {
    return math::EachLane<D, T>(d, math::LibraryFmod, x, y);
  } else {
    const auto dividend = hn::Abs(x);
    const auto divisor = hn::Abs(y);
    // While floats can count that far, the quotient is right, or was rounded up to one too many.
    const auto quotient = hn::Floor(hn::Div(dividend, divisor));
    auto rest = hn::NegMulAdd(quotient, divisor, dividend);
    rest = hn::Add(rest, hn::IfThenElseZero(hn::Lt(rest, hn::Zero(d)), divisor));
    rest = hn::CopySignToAbs(rest, x);

    // With a tiny divisor, a negative rest could have been flushed to zero.
    const auto ordinary = hn::And(hn::Gt(divisor, math::Splat(d, 0x1p-100, 0x1p-960)),
                                  hn::Lt(divisor, math::Splat(d, math::kInfinity)));
    const auto exact = hn::And(ordinary, hn::Lt(quotient, math::Splat(d, 0x1p24, 0x1p53)));
    if (HWY_LIKELY(hn::AllTrue(d, exact))) return rest;
    return hn::IfThenElse(exact, rest, math::EachLane<D, T>(d, math::LibraryFmod, x, y));
  }
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Fmod)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_FMOD_INL_H_
