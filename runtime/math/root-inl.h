// Roots.
#if defined(HLO2CPP_RUNTIME_MATH_ROOT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_ROOT_INL_H_
#undef HLO2CPP_RUNTIME_MATH_ROOT_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_ROOT_INL_H_
#endif

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// A step of Newton's method towards the cube root of x.
template <class D>
HWY_INLINE hn::Vec<D> RefineCbrt(D d, hn::Vec<D> root, hn::Vec<D> x) {
  const auto square = hn::Mul(root, root);
  return hn::Sub(root, hn::Div(hn::MulSub(square, root, x), hn::Mul(square, Splat(d, 3))));
}

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Cbrt(D d, hn::Vec<D> x) {
  using T = hn::TFromD<D>;
  // |x| = m * 2^(3 * third + rest), where rest is -1, 0 or 1.
  const auto size = hn::Abs(x);
  hn::Vec<D> exponent;
  const auto m = math::Split(d, size, exponent);
  const auto third = math::RoundProduct(d, exponent, 1.0 / 3);
  const auto rest = hn::NegMulAdd(third, math::Splat(d, 3), exponent);
  const auto reduced = hn::Mul(m, math::PowerOfTwo(d, rest));

  // The parabola through the cube roots of 1/2, 1 and 2.
  static constexpr T kRootOfRest[] = {1, static_cast<T>(0.23311026), static_cast<T>(0.02681079)};
  auto root =
      hn::Mul(math::Polynomial(d, m, Minimax<T>::kCbrt), math::Polynomial(d, rest, kRootOfRest));
  root = math::RefineCbrt(d, root, reduced);
  if constexpr (sizeof(T) == sizeof(double)) root = math::RefineCbrt(d, root, reduced);
  root = hn::CopySignToAbs(hn::Mul(root, math::PowerOfTwo(d, third)), x);
  return hn::IfThenElse(math::IsPositiveAndFinite(d, size), root, x);
}

template <class D>
HWY_INLINE hn::Vec<D> Rsqrt(D d, hn::Vec<D> x) {
  return hn::Div(math::Splat(d, 1), hn::Sqrt(x));
}

// sqrt(x^2 + y^2), scaled by a power of two where the squares would overflow or underflow.
template <class D>
HWY_INLINE hn::Vec<D> Hypot(D d, hn::Vec<D> x, hn::Vec<D> y) {
  const auto size = hn::Add(hn::Abs(x), hn::Abs(y));
  const auto limit = math::Splat(d, 0x1p60, 0x1p500);
  const auto tiny = hn::Lt(size, math::Splat(d, 0x1p-40, 0x1p-400));
  if (HWY_LIKELY(hn::AllTrue(d, hn::AndNot(tiny, hn::Le(size, limit)))))
    return hn::Sqrt(hn::MulAdd(x, x, hn::Mul(y, y)));
  const auto huge = hn::Gt(size, limit);
  const auto shift = hn::IfThenElse(huge, math::Splat(d, -70, -600),
                                    hn::IfThenElseZero(tiny, math::Splat(d, 90, 700)));
  const auto a = hn::Mul(x, math::PowerOfTwo(d, shift));
  const auto b = hn::Mul(y, math::PowerOfTwo(d, shift));
  const auto root = hn::Sqrt(hn::MulAdd(a, a, hn::Mul(b, b)));
  const auto infinity = math::Splat(d, math::kInfinity);
  const auto infinite = hn::Or(hn::Eq(hn::Abs(x), infinity), hn::Eq(hn::Abs(y), infinity));
  return hn::IfThenElse(infinite, infinity, hn::Mul(root, math::PowerOfTwo(d, hn::Neg(shift))));
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Cbrt)
HLO2CPP_OVERLOAD_FOR_SCALARS(Rsqrt)
HLO2CPP_OVERLOAD_FOR_SCALARS(Hypot)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_ROOT_INL_H_
