// Angles from their sines, cosines and tangents.
#if defined(HLO2CPP_RUNTIME_MATH_INVERSE_TRIG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_INVERSE_TRIG_INL_H_
#undef HLO2CPP_RUNTIME_MATH_INVERSE_TRIG_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_INVERSE_TRIG_INL_H_
#endif

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// quadrants * pi/2 - angle, with what rounding pi/2 loses put back.
template <class D>
HWY_INLINE hn::Vec<D> Complement(D d, double quadrants, hn::Vec<D> angle) {
  const auto low =
      hn::Mul(Splat(d, quadrants), Splat(d, -4.371139000186243e-8, 6.123233995736766e-17));
  return hn::Add(hn::Sub(Splat(d, quadrants * kPi / 2), angle), low);
}

// asin(size) where `small`. Elsewhere acos(size), which is 2 asin(sqrt((1 - size) / 2)).
template <class D>
HWY_INLINE hn::Vec<D> AsinOrAcos(D d, hn::Vec<D> size, hn::Mask<D> small) {
  const auto half = Splat(d, 0.5);
  const auto square = hn::IfThenElse(small, hn::Mul(size, size), hn::NegMulAdd(size, half, half));
  const auto root = hn::Sqrt(square);
  return OddPolynomial(d, hn::IfThenElse(small, size, hn::Add(root, root)), square,
                       Minimax<hn::TFromD<D>>::kAsin);
}

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Asin(D d, hn::Vec<D> x) {
  const auto small = hn::Le(hn::Abs(x), math::Splat(d, 0.5));
  const auto angle = math::AsinOrAcos(d, hn::Abs(x), small);
  return hn::CopySignToAbs(hn::IfThenElse(small, angle, math::Complement(d, 1, angle)), x);
}

template <class D>
HWY_INLINE hn::Vec<D> Acos(D d, hn::Vec<D> x) {
  const auto small = hn::Le(hn::Abs(x), math::Splat(d, 0.5));
  const auto angle = math::AsinOrAcos(d, hn::Abs(x), small);
  return hn::IfThenElse(
      small, math::Complement(d, 1, hn::CopySignToAbs(angle, x)),
      hn::IfThenElse(hn::Lt(x, hn::Zero(d)), math::Complement(d, 2, angle), angle));
}

// The angle of the point (x, y).
template <class D>
HWY_INLINE hn::Vec<D> Atan2(D d, hn::Vec<D> y, hn::Vec<D> x) {
  const auto rise = hn::Abs(y);
  const auto run = hn::Abs(x);
  const auto steep = hn::Gt(rise, run);
  const auto slope = hn::Div(hn::IfThenElse(steep, run, rise), hn::IfThenElse(steep, rise, run));
  auto angle = math::OddPolynomial(d, slope, hn::Mul(slope, slope), Minimax<hn::TFromD<D>>::kAtan);
  // Two zeros, or two infinities, have no quotient.
  const auto diagonal = hn::IfThenZeroElse(hn::Eq(run, hn::Zero(d)), math::Splat(d, math::kPi / 4));
  angle = hn::IfThenElse(hn::Eq(rise, run), diagonal, angle);
  angle = hn::IfThenElse(steep, hn::Sub(math::Splat(d, math::kPi / 2), angle), angle);
  const auto leftward = hn::Lt(hn::CopySignToAbs(math::Splat(d, 1), x), hn::Zero(d));
  angle = hn::IfThenElse(leftward, hn::Sub(math::Splat(d, math::kPi), angle), angle);
  return hn::CopySignToAbs(angle, y);
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Asin)
HLO2CPP_OVERLOAD_FOR_SCALARS(Acos)
HLO2CPP_OVERLOAD_FOR_SCALARS(Atan2)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_INVERSE_TRIG_INL_H_
