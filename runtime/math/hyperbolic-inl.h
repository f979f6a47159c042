// The hyperbolic functions.
#if defined(HLO2CPP_RUNTIME_MATH_HYPERBOLIC_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_HYPERBOLIC_INL_H_
#undef HLO2CPP_RUNTIME_MATH_HYPERBOLIC_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_HYPERBOLIC_INL_H_
#endif

#include "runtime/math/common-inl.h"
#include "runtime/math/exp-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// exp(size) / 2, which is finite a little longer than exp(size).
template <class D>
HWY_INLINE hn::Vec<D> HalfExp(D d, hn::Vec<D> size) {
  const auto one = Splat(d, 1);
  hn::Vec<D> n;
  const auto r = ReduceByLn2(d, AtMost(d, size, ExpLimit(d)), n);
  return Scale(d, hn::Add(ReducedExpm1(d, r), one), hn::Sub(n, one));
}

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Sinh(D d, hn::Vec<D> x) {
  const auto size = hn::Abs(x);
  const auto half = math::HalfExp(d, size);
  const auto large = hn::Sub(half, hn::Div(math::Splat(d, 0.25), half));
  const auto small = math::OddPolynomial(d, size, hn::Mul(x, x), Minimax<hn::TFromD<D>>::kSinh);
  return hn::CopySignToAbs(hn::IfThenElse(hn::Lt(size, math::Splat(d, 1)), small, large), x);
}

template <class D>
HWY_INLINE hn::Vec<D> Cosh(D d, hn::Vec<D> x) {
  const auto half = math::HalfExp(d, hn::Abs(x));
  return hn::Add(half, hn::Div(math::Splat(d, 0.25), half));
}

// t / (t + 2) with t = expm1(2|x|), which cannot exceed 1.
template <class D>
HWY_INLINE hn::Vec<D> Tanh(D d, hn::Vec<D> x) {
  const auto twice = math::AtMost(d, hn::Abs(hn::Add(x, x)), math::Splat(d, 40));
  // One part of log(2) is enough: as n grows, the result depends ever less on r.
  const auto n = math::RoundProduct(d, twice, 1 / math::kLn2);
  const auto r = hn::NegMulAdd(n, math::Splat(d, math::kLn2), twice);
  const auto scale = math::PowerOfTwo(d, n);
  const auto t = hn::MulAdd(scale, math::ReducedExpm1(d, r), hn::Sub(scale, math::Splat(d, 1)));
  return hn::CopySignToAbs(hn::Div(t, hn::Add(t, math::Splat(d, 2))), x);
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Sinh)
HLO2CPP_OVERLOAD_FOR_SCALARS(Cosh)
HLO2CPP_OVERLOAD_FOR_SCALARS(Tanh)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_HYPERBOLIC_INL_H_
