// The error function, as u / sqrt(1 + u^2) for an odd polynomial u. That form cannot exceed 1, and
// damps the polynomial's error as u grows, so one short polynomial serves the whole range.
#if defined(HLO2CPP_RUNTIME_MATH_ERF_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_ERF_INL_H_
#undef HLO2CPP_RUNTIME_MATH_ERF_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_ERF_INL_H_
#endif

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

template <class D>
HWY_INLINE hn::Vec<D> Erf(D d, hn::Vec<D> x) {
  // Beyond the limit, u is already so large that the quotient is 1.
  const auto square = math::AtMost(d, hn::Mul(x, x), math::Splat(d, 25, 40));
  const auto size = math::AtMost(d, hn::Abs(x), math::Splat(d, 8));
  const auto u = hn::MulAdd(size, math::Polynomial(d, square, Minimax<hn::TFromD<D>>::kErf), size);
  return hn::CopySignToAbs(hn::Div(u, hn::Sqrt(hn::MulAdd(u, u, math::Splat(d, 1)))), x);
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Erf)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_ERF_INL_H_
