// The logarithm of the gamma function's magnitude, and its derivative, for doubles. Small arguments
// are stepped into a polynomial's range by the recurrence, large ones take Stirling's series, and
// negative ones are reflected. That cancels near the zeros on the negative axis, so there only the
// absolute error is small.
#if defined(HLO2CPP_RUNTIME_MATH_GAMMA_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_GAMMA_INL_H_
#undef HLO2CPP_RUNTIME_MATH_GAMMA_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_GAMMA_INL_H_
#endif

#include "runtime/math/log-inl.h"
#include "runtime/math/trig-inl.h"
#include "runtime/ops/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// From here on, the first term that the two series leave out is under 2^-54 of the result.
inline constexpr int kLargeGamma = 9;
// B(2k) / (2k (2k - 1)) and B(2k) / 2k, for the Bernoulli numbers B.
inline constexpr double kLgammaSeries[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                           1.0 / 1188, -691.0 / 360360, 1.0 / 156};
inline constexpr double kDigammaSeries[] = {1.0 / 12,  -1.0 / 120,     1.0 / 252, -1.0 / 240,
                                            1.0 / 132, -691.0 / 32760, 1.0 / 12,  -3617.0 / 8160};

// For x above -3/4.
template <class D>
HWY_INLINE hn::Vec<D> UnreflectedLgamma(D d, hn::Vec<D> x) {
  const auto one = Splat(d, 1);
  const auto whole = HWY_NAMESPACE::Floor(d, hn::Add(x, Splat(d, 0.75)));
  const auto offset = hn::Sub(x, whole);
  const auto steps_up = hn::Lt(whole, Splat(d, 2));
  const auto is_large = hn::Ge(x, Splat(d, kLargeGamma));

  // gamma(x) is gamma(2 + offset) times this, or over it if x steps up.
  auto factor = hn::IfThenElse(hn::Or(steps_up, is_large), x, one);
  factor = hn::IfThenElse(hn::Lt(whole, one), hn::MulAdd(x, x, x), factor);
  const auto steps_down = hn::IfThenZeroElse(is_large, hn::Sub(whole, Splat(d, 2)));
  for (int step = 1; step <= kLargeGamma - 2; ++step) {
    const auto next = hn::Mul(factor, hn::Sub(x, Splat(d, step)));
    factor = hn::IfThenElse(hn::Ge(steps_down, Splat(d, step)), next, factor);
  }
  const auto log = HWY_NAMESPACE::Log(d, hn::Abs(factor));
  const auto small = hn::MulAdd(offset, Polynomial(d, offset, Minimax<double>::kLgamma),
                                hn::IfThenElse(steps_up, hn::Neg(log), log));

  constexpr double kHalfLogTwoPiLessHalf = 0.41893853320467274;
  const auto inverse = hn::Div(one, x);
  const auto tail = hn::MulAdd(inverse, Polynomial(d, hn::Mul(inverse, inverse), kLgammaSeries),
                               Splat(d, kHalfLogTwoPiLessHalf));
  const auto large = hn::MulAdd(hn::Sub(x, Splat(d, 0.5)), hn::Sub(log, one), tail);
  return hn::IfThenElse(is_large, large, small);
}

// For x from -0 up.
template <class D>
HWY_INLINE hn::Vec<D> UnreflectedDigamma(D d, hn::Vec<D> x) {
  const auto one = Splat(d, 1);
  const auto whole = HWY_NAMESPACE::Floor(d, x);
  const auto steps_up = hn::Lt(x, one);
  const auto is_large = hn::Ge(x, Splat(d, kLargeGamma));

  // The sum of the recurrence's reciprocals, as one fraction. For a large x, just 1 / x.
  auto numerator = hn::IfThenElse(steps_up, Splat(d, -1), hn::IfThenElseZero(is_large, one));
  auto denominator = hn::IfThenElse(hn::Or(steps_up, is_large), x, one);
  const auto steps_down = hn::IfThenZeroElse(is_large, hn::Sub(whole, one));
  for (int step = 1; step <= kLargeGamma - 2; ++step) {
    const auto is_taken = hn::Ge(steps_down, Splat(d, step));
    const auto term = hn::Sub(x, Splat(d, step));
    numerator = hn::IfThenElse(is_taken, hn::MulAdd(numerator, term, denominator), numerator);
    denominator = hn::IfThenElse(is_taken, hn::Mul(denominator, term), denominator);
  }
  const auto fraction = hn::Div(numerator, denominator);

  constexpr double kRootHead = -0.03836785503163766;  // The positive root, less 1.5.
  constexpr double kRootTail = -1.6445603550442201e-18;
  const auto offset = hn::Sub(hn::Sub(x, whole), Splat(d, 0.5));
  const auto from_root = hn::Sub(hn::Sub(offset, Splat(d, kRootHead)), Splat(d, kRootTail));
  const auto small =
      hn::MulAdd(from_root, Polynomial(d, offset, Minimax<double>::kDigamma), fraction);

  const auto square = hn::Mul(fraction, fraction);
  const auto tail =
      hn::MulAdd(square, Polynomial(d, square, kDigammaSeries), hn::Mul(fraction, Splat(d, 0.5)));
  const auto log = HWY_NAMESPACE::Log(d, hn::IfThenElse(is_large, x, one));
  return hn::IfThenElse(is_large, hn::Sub(log, tail), small);
}

// How far x is from the nearest integer, with its sign.
template <class D>
HWY_INLINE hn::Vec<D> FromInteger(D d, hn::Vec<D> x) {
  return hn::Sub(x, HWY_NAMESPACE::RoundToEven(d, x));
}

}  // namespace math

template <class D>
HWY_NOINLINE hn::Vec<D> Lgamma(D d, hn::Vec<D> x) {
  const auto is_reflected = hn::Le(x, math::Splat(d, -0.75));
  const auto direct = math::UnreflectedLgamma(d, hn::IfThenElse(is_reflected, hn::Neg(x), x));
  if (hn::AllFalse(d, is_reflected)) return direct;
  const auto pi = math::Splat(d, math::kPi);
  const auto sine = Sin(d, hn::Mul(pi, math::FromInteger(d, x)));
  const auto reflected = hn::Sub(Log(d, hn::Div(pi, hn::Abs(hn::Mul(x, sine)))), direct);
  const auto infinity = math::Splat(d, math::kInfinity);
  const auto is_pole = hn::Eq(x, Floor(d, x));
  return hn::IfThenElse(is_reflected, hn::IfThenElse(is_pole, infinity, reflected), direct);
}

template <class D>
HWY_NOINLINE hn::Vec<D> Digamma(D d, hn::Vec<D> x) {
  const auto is_reflected = hn::Lt(x, hn::Zero(d));
  const auto mirrored = hn::Sub(math::Splat(d, 1), x);
  const auto direct = math::UnreflectedDigamma(d, hn::IfThenElse(is_reflected, mirrored, x));
  if (hn::AllFalse(d, is_reflected)) return direct;
  const auto pi = math::Splat(d, math::kPi);
  const auto reflected = hn::Sub(direct, hn::Div(pi, Tan(d, hn::Mul(pi, math::FromInteger(d, x)))));
  const auto is_pole = hn::Eq(x, Floor(d, x));
  return hn::IfThenElse(is_reflected,
                        hn::IfThenElse(is_pole, math::Splat(d, math::kNaN), reflected), direct);
}

inline double Lgamma(double x) {
  const hn::CappedTag<double, 1> d;
  return hn::GetLane(Lgamma(d, hn::Set(d, x)));
}

inline double Digamma(double x) {
  const hn::CappedTag<double, 1> d;
  return hn::GetLane(Digamma(d, hn::Set(d, x)));
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_GAMMA_INL_H_
