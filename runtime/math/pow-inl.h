// x to the power y, as exp(y log|x|). The exponential magnifies any error in its argument, so that
// is carried as a sum of two numbers: a function returns the high one, and sets `low`.
#if defined(HLO2CPP_RUNTIME_MATH_POW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_POW_INL_H_
#undef HLO2CPP_RUNTIME_MATH_POW_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_POW_INL_H_
#endif

#include "runtime/math/common-inl.h"
#include "runtime/math/exp-inl.h"
#include "runtime/math/log-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// Exact if |a| >= |b|, or a is zero.
template <class D>
HWY_INLINE hn::Vec<D> ExactSum(D /*d*/, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D>& low) {
  const auto sum = hn::Add(a, b);
  low = hn::Add(hn::Sub(a, sum), b);
  return sum;
}

template <class D>
HWY_INLINE hn::Vec<D> WideProduct(D /*d*/, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> b_low,
                                  hn::Vec<D>& low) {
  const auto product = hn::Mul(a, b);
  low = hn::MulAdd(a, b_low, hn::MulSub(a, b, product));
  return product;
}

// What rounding log(2) loses.
template <class D>
HWY_INLINE hn::Vec<D> Ln2Low(D d) {
  return Splat(d, -1.904654299957768e-9, 2.3190468138462996e-17);
}

// log(m) = 2s + s^3 (2/3 + s^2 P(s^2)), where s = (m - 1) / (m + 1).
template <class D>
HWY_INLINE hn::Vec<D> WideLogNearOne(D d, hn::Vec<D> m, hn::Vec<D>& low) {
  const auto f = hn::Sub(m, Splat(d, 1));
  const auto reciprocal = hn::Div(Splat(d, 1), hn::Add(m, Splat(d, 1)));
  const auto s = hn::Mul(f, reciprocal);
  const auto twice_s = hn::Add(s, s);
  const auto s_low = hn::Mul(hn::NegMulAdd(s, f, hn::Sub(f, twice_s)), reciprocal);

  const auto square = hn::Mul(s, s);
  hn::Vec<D> cube_low;
  const auto cube = WideProduct(d, s, square, hn::MulSub(s, s, square), cube_low);
  const auto tail = Polynomial(d, square, Minimax<hn::TFromD<D>>::kLogTail);
  const auto two_thirds = Splat(d, 2.0 / 3);
  const auto factor = hn::MulAdd(square, tail, two_thirds);
  const auto factor_low = hn::Add(hn::MulAdd(square, tail, hn::Sub(two_thirds, factor)),
                                  Splat(d, -0x1p-24 / 3, 0x1p-53 / 3));
  hn::Vec<D> rest_low;
  const auto rest = WideProduct(d, cube, factor, factor_low, rest_low);
  const auto log = ExactSum(d, twice_s, rest, low);
  // The logarithm's slope in s is 2 (1 + s^2 + s^4 + ...).
  const auto half_slope = hn::MulAdd(hn::MulAdd(square, square, square), s_low, s_low);
  low = hn::Add(hn::MulAdd(cube_low, factor, rest_low), hn::MulAdd(half_slope, Splat(d, 2), low));
  return log;
}

template <class D>
HWY_INLINE hn::Vec<D> WideLog(D d, hn::Vec<D> x, hn::Vec<D>& low) {
  hn::Vec<D> exponent;
  hn::Vec<D> fraction_low;
  hn::Vec<D> whole_low;
  const auto fraction = WideLogNearOne(d, Split(d, x, exponent), fraction_low);
  const auto whole = WideProduct(d, exponent, Splat(d, kLn2), Ln2Low(d), whole_low);
  const auto log = ExactSum(d, whole, fraction, low);
  low = hn::Add(low, hn::Add(whole_low, fraction_low));
  return WithSpecialLogs(d, x, log);
}

// Is within half an ulp before its last rounding, so that a power that can be exact is.
template <class D>
HWY_INLINE hn::Vec<D> ExpOfWide(D d, hn::Vec<D> x, hn::Vec<D> x_low) {
  const auto limit = ExpLimit(d);
  const auto clamped = AtLeast(d, AtMost(d, x, limit), hn::Neg(limit));
  const auto n = RoundProduct(d, clamped, 1 / kLn2);
  const auto r = hn::NegMulAdd(n, Splat(d, kLn2), clamped);
  const auto r_low = hn::NegMulAdd(n, Ln2Low(d), hn::IfThenElseZero(hn::Eq(x, clamped), x_low));
  hn::Vec<D> low;
  const auto high = ExactSum(d, Splat(d, 1), r, low);
  low = hn::MulAdd(hn::Mul(r, r), Polynomial(d, r, Minimax<hn::TFromD<D>>::kExpm1), low);
  return Scale(d, hn::Add(high, hn::MulAdd(hn::Add(high, low), r_low, low)), n);
}

inline float LibraryPow(float x, float y) { return HLO2CPP_LIBC(powf)(x, y); }
inline double LibraryPow(double x, double y) { return HLO2CPP_LIBC(pow)(x, y); }

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Pow(D d, hn::Vec<D> x, hn::Vec<D> y) {
  if constexpr (!kHasFma<hn::TFromD<D>>) {
    return math::EachLane<D, hn::TFromD<D>>(d, math::LibraryPow, x, y);
  } else {
    const auto one = math::Splat(d, 1);
    hn::Vec<D> log_low;
    hn::Vec<D> product_low;
    const auto log = math::WideLog(d, hn::Abs(x), log_low);
    const auto product = math::WideProduct(d, y, log, log_low, product_low);
    auto power = math::ExpOfWide(d, product, product_low);

    const auto half = hn::Mul(y, math::Splat(d, 0.5));
    const auto integer = hn::Eq(hn::Floor(y), y);
    const auto even = hn::Eq(hn::Floor(half), half);
    // 1 to any power, and -1 to an infinite one, would come out as exp(NaN).
    const auto is_one = hn::Or(hn::Eq(x, one), hn::And(hn::Eq(x, hn::Neg(one)), even));
    power = hn::IfThenElse(hn::Or(is_one, hn::Eq(y, hn::Zero(d))), one, power);
    power = hn::IfThenElse(hn::AndNot(even, integer), hn::CopySignToAbs(power, x), power);
    const auto not_real = hn::AndNot(integer, math::IsPositiveAndFinite(d, hn::Neg(x)));
    return hn::IfThenElse(not_real, math::Splat(d, math::kNaN), power);
  }
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Pow)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_POW_INL_H_
