// The inverse hyperbolic functions, as log1p of expressions in which nothing cancels.
#if defined(HLO2CPP_RUNTIME_MATH_INVERSE_HYPERBOLIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_INVERSE_HYPERBOLIC_INL_H_
#undef HLO2CPP_RUNTIME_MATH_INVERSE_HYPERBOLIC_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_INVERSE_HYPERBOLIC_INL_H_
#endif

#include "runtime/math/common-inl.h"
#include "runtime/math/log-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// log1p(argument), or log(2 size) where that is as good, since size^2 may have overflowed.
template <class D>
HWY_INLINE hn::Vec<D> Log1pUnlessHuge(D d, hn::Vec<D> argument, hn::Vec<D> size) {
  const auto huge = hn::Gt(size, Splat(d, 0x1p28));
  const auto log = Log1p(d, hn::IfThenElse(huge, hn::Sub(size, Splat(d, 1)), argument));
  return hn::Add(log, hn::IfThenElseZero(huge, Splat(d, kLn2)));
}

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Asinh(D d, hn::Vec<D> x) {
  const auto one = math::Splat(d, 1);
  const auto size = hn::Abs(x);
  const auto ratio = hn::Div(size, hn::Add(hn::Sqrt(hn::MulAdd(x, x, one)), one));
  return hn::CopySignToAbs(math::Log1pUnlessHuge(d, hn::MulAdd(size, ratio, size), size), x);
}

template <class D>
HWY_INLINE hn::Vec<D> Acosh(D d, hn::Vec<D> x) {
  const auto t = hn::Sub(x, math::Splat(d, 1));
  const auto argument = hn::Add(t, hn::Sqrt(hn::MulAdd(t, t, hn::Add(t, t))));
  return hn::IfThenElse(hn::Lt(t, hn::Zero(d)), math::Splat(d, math::kNaN),
                        math::Log1pUnlessHuge(d, argument, x));
}

template <class D>
HWY_INLINE hn::Vec<D> Atanh(D d, hn::Vec<D> x) {
  const auto size = hn::Abs(x);
  const auto log = Log1p(d, hn::Div(hn::Add(size, size), hn::Sub(math::Splat(d, 1), size)));
  return hn::CopySignToAbs(hn::Mul(log, math::Splat(d, 0.5)), x);
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Asinh)
HLO2CPP_OVERLOAD_FOR_SCALARS(Acosh)
HLO2CPP_OVERLOAD_FOR_SCALARS(Atanh)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_INVERSE_HYPERBOLIC_INL_H_
