// The exponential and its kin, all from exp(x) = 2^n exp(r) with |r| <= log(2) / 2.
#if defined(HLO2CPP_RUNTIME_MATH_EXP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_EXP_INL_H_
#undef HLO2CPP_RUNTIME_MATH_EXP_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_EXP_INL_H_
#endif

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// Beyond this, exp has overflowed or rounded to zero.
template <class D>
HWY_INLINE hn::Vec<D> ExpLimit(D d) {
  return Splat(d, 104, 746);
}

// Returns r. The first part of log(2) is short, so that its product with n is exact.
template <class D>
HWY_INLINE hn::Vec<D> ReduceByLn2(D d, hn::Vec<D> x, hn::Vec<D>& n) {
  n = RoundProduct(d, x, 1 / kLn2);
  const auto r = hn::NegMulAdd(n, Splat(d, 0x1.62e4p-1, 0x1.62e42feep-1), x);
  return hn::NegMulAdd(n, Splat(d, 1.4286068203094173e-6, 1.9082149292705877e-10), r);
}

template <class D>
HWY_INLINE hn::Vec<D> ReducedExpm1(D d, hn::Vec<D> r) {
  return hn::MulAdd(hn::Mul(r, r), Polynomial(d, r, Minimax<hn::TFromD<D>>::kExpm1), r);
}

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Exp(D d, hn::Vec<D> x) {
  const auto limit = math::ExpLimit(d);
  hn::Vec<D> n;
  const auto r =
      math::ReduceByLn2(d, math::AtLeast(d, math::AtMost(d, x, limit), hn::Neg(limit)), n);
  const auto slope = math::Polynomial(d, r, Minimax<hn::TFromD<D>>::kExp);
  return math::Scale(d, hn::MulAdd(slope, r, math::Splat(d, 1)), n);
}

// Exact for integers.
template <class D>
HWY_INLINE hn::Vec<D> Exp2(D d, hn::Vec<D> x) {
  const auto limit = math::Splat(d, 151, 1076);
  const auto clamped = math::AtLeast(d, math::AtMost(d, x, limit), hn::Neg(limit));
  const auto n = math::RoundProduct(d, clamped, 1);
  const auto r = hn::Mul(hn::Sub(clamped, n), math::Splat(d, math::kLn2));
  return math::Scale(d, hn::Add(math::ReducedExpm1(d, r), math::Splat(d, 1)), n);
}

template <class D>
HWY_INLINE hn::Vec<D> Expm1(D d, hn::Vec<D> x) {
  const auto clamped = math::AtLeast(d, math::AtMost(d, x, math::ExpLimit(d)), math::Splat(d, -40));
  hn::Vec<D> n;
  const auto r = math::ReduceByLn2(d, clamped, n);
  // 2^n (expm1(r) + 1 - 2^-n).
  const auto tiny = math::PowerOfTwo(d, hn::Max(hn::Neg(n), math::Splat(d, -64)));
  const auto sum = hn::Add(math::ReducedExpm1(d, r), hn::Sub(math::Splat(d, 1), tiny));
  return hn::CopySign(math::Scale(d, sum, n), x);
}

// 1 / (1 + exp(-x)), from an exponential that cannot overflow.
template <class D>
HWY_INLINE hn::Vec<D> Logistic(D d, hn::Vec<D> x) {
  const auto one = math::Splat(d, 1);
  const auto negative = hn::Or(x, hn::SignBit(d));
  hn::Vec<D> n;
  const auto r = math::ReduceByLn2(d, math::AtLeast(d, negative, hn::Neg(math::ExpLimit(d))), n);
  const auto e = math::Scale(d, hn::Add(math::ReducedExpm1(d, r), one), n);
  return hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), e, one), hn::Add(e, one));
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Exp)
HLO2CPP_OVERLOAD_FOR_SCALARS(Exp2)
HLO2CPP_OVERLOAD_FOR_SCALARS(Expm1)
HLO2CPP_OVERLOAD_FOR_SCALARS(Logistic)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_EXP_INL_H_
