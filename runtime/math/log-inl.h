// The natural logarithm, from log(m * 2^e) = log(m) + e log(2) with m near 1.
#if defined(HLO2CPP_RUNTIME_MATH_LOG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_LOG_INL_H_
#undef HLO2CPP_RUNTIME_MATH_LOG_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_LOG_INL_H_
#endif

#include <limits>

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// log(m * 2^exponent) + small. The large terms are added without loss, so the result is nearly
// always the nearest: formulas that cancel logarithms, as for lgamma, need that.
template <class D>
HWY_INLINE hn::Vec<D> LogOfParts(D d, hn::Vec<D> m, hn::Vec<D> exponent, hn::Vec<D> small) {
  using T = hn::TFromD<D>;
  constexpr double kLn2Head = 0x1.62ep-1;  // Short, so that its multiples are exact.
  constexpr double kLn2Tail = 0x1.0bfbe8e7bcd5ep-15;
  const auto f = hn::Sub(m, Splat(d, 1));
  const auto whole = hn::Mul(exponent, Splat(d, kLn2Head));
  const auto head = hn::Add(whole, f);
  const auto lost = hn::Sub(f, hn::Sub(head, whole));
  const auto tail = hn::Add(lost, hn::MulAdd(exponent, Splat(d, kLn2Tail), small));
  if constexpr (sizeof(T) == sizeof(float)) {
    const auto leading = hn::Mul(f, Splat(d, Minimax<T>::kLog1p[0]));
    const auto slope = hn::MulAdd(hn::Mul(f, f), Polynomial<1>(d, f, Minimax<T>::kLog1p), leading);
    return hn::Add(head, hn::MulAdd(f, slope, tail));
  } else {
    // m = (1 + s) / (1 - s) needs a third of the terms. 2s = f - s f keeps the leading one exact.
    const auto s = hn::Div(f, hn::Add(m, Splat(d, 1)));
    const auto square = hn::Mul(s, s);
    return hn::Add(
        head,
        hn::MulAdd(s, hn::MulSub(square, Polynomial(d, square, Minimax<T>::kLogRatio), f), tail));
  }
}

// `log` where x is positive and finite, and elsewhere what the logarithm of x is.
template <class D>
HWY_INLINE hn::Vec<D> WithSpecialLogs(D d, hn::Vec<D> x, hn::Vec<D> log) {
  auto special = hn::IfThenElse(hn::Lt(x, hn::Zero(d)), Splat(d, kNaN), x);
  special = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), Splat(d, -kInfinity), special);
  return hn::IfThenElse(IsPositiveAndFinite(d, x), log, special);
}

template <class D>
HWY_NOINLINE hn::Vec<D> LogOfAnything(D d, hn::Vec<D> x) {
  hn::Vec<D> exponent;
  const auto m = Split(d, x, exponent);
  return WithSpecialLogs(d, x, LogOfParts(d, m, exponent, hn::Zero(d)));
}

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Log(D d, hn::Vec<D> x) {
  using Limits = std::numeric_limits<hn::TFromD<D>>;
  const auto normal =
      hn::And(hn::Ge(x, hn::Set(d, Limits::min())), hn::Le(x, hn::Set(d, Limits::max())));
  if (HWY_UNLIKELY(!hn::AllTrue(d, normal))) return math::LogOfAnything(d, x);
  hn::Vec<D> exponent;
  const auto m = math::SplitNormal(d, x, exponent);
  return math::LogOfParts(d, m, exponent, hn::Zero(d));
}

template <class D>
HWY_INLINE hn::Vec<D> Log1p(D d, hn::Vec<D> x) {
  const auto one = math::Splat(d, 1);
  const auto sum = hn::Add(x, one);
  const auto lost = hn::Sub(x, hn::Sub(sum, one));
  hn::Vec<D> exponent;
  const auto m = math::SplitNormal(d, sum, exponent);
  const auto log = math::LogOfParts(d, m, exponent, hn::Div(lost, sum));
  return hn::CopySign(math::WithSpecialLogs(d, sum, log), x);
}

// Exact for powers of two.
template <class D>
HWY_INLINE hn::Vec<D> Log2(D d, hn::Vec<D> x) {
  hn::Vec<D> exponent;
  const auto m = math::Split(d, x, exponent);
  const auto log = math::LogOfParts(d, m, hn::Zero(d), hn::Zero(d));
  return math::WithSpecialLogs(d, x, hn::MulAdd(log, math::Splat(d, 1 / math::kLn2), exponent));
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Log)
HLO2CPP_OVERLOAD_FOR_SCALARS(Log2)
HLO2CPP_OVERLOAD_FOR_SCALARS(Log1p)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_LOG_INL_H_
