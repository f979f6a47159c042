// Sine, cosine and tangent, from x = r + quadrant * pi/2 with |r| <= pi/4. The sine and cosine of
// one angle differ only in their last few instructions, so the C++ compiler shares the rest.
#if defined(HLO2CPP_RUNTIME_MATH_TRIG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_MATH_TRIG_INL_H_
#undef HLO2CPP_RUNTIME_MATH_TRIG_INL_H_
#else
#define HLO2CPP_RUNTIME_MATH_TRIG_INL_H_
#endif

#include "runtime/math/common-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace math {

// Returns r, and leaves the quadrant in the low bits of `quadrant`. The three parts of pi/2 are all
// positive, which keeps the sign of a zero.
template <class D>
HWY_INLINE hn::Vec<D> ReduceByHalfPi(D d, hn::Vec<D> x,
                                     hn::Vec<hn::RebindToUnsigned<D>>& quadrant) {
  const auto rounder = Splat(d, kRounder<hn::TFromD<D>>);
  const auto rounded = hn::MulAdd(x, Splat(d, 2 / kPi), rounder);
  quadrant = BitsOf(d, rounded);
  const auto n = hn::Sub(rounded, rounder);
  auto r = hn::NegMulAdd(n, Splat(d, 0x1.921fb4p+0, 0x1.921fb54442d18p+0), x);
  r = hn::NegMulAdd(n, Splat(d, 0x1.4442dp-24, 0x1.1a62633145c06p-54), r);
  return hn::NegMulAdd(n, Splat(d, 0x1.846988p-48, 0x1.c1cd129024e08p-107), r);
}

// `reduced`, but for the angles that are too large to reduce, which `library` takes.
template <class D>
HWY_INLINE hn::Vec<D> UnlessHuge(D d, hn::Vec<D> x, hn::Vec<D> reduced,
                                 hn::TFromD<D> (*library)(hn::TFromD<D>)) {
  if constexpr (!kHasFma<hn::TFromD<D>>) return EachLane(d, library, x);
  const auto huge = hn::Gt(hn::Abs(x), Splat(d, 0x1p17, 0x1p30));
  if (HWY_LIKELY(hn::AllFalse(d, huge))) return reduced;
  return hn::IfThenElse(huge, EachLane(d, library, x), reduced);
}

template <class D>
HWY_INLINE hn::Mask<D> IsOdd(D d, hn::Vec<hn::RebindToUnsigned<D>> quadrant) {
  return hn::RebindMask(d, hn::TestBit(quadrant, hn::Set(hn::RebindToUnsigned<D>(), 1)));
}

// sin(x + kQuadrants * pi/2).
template <unsigned kQuadrants, class D>
HWY_INLINE hn::Vec<D> ShiftedSine(D d, hn::Vec<D> x) {
  using T = hn::TFromD<D>;
  const hn::RebindToUnsigned<D> du;
  hn::Vec<decltype(du)> quadrant;
  const auto r = ReduceByHalfPi(d, x, quadrant);
  quadrant = hn::Add(quadrant, hn::Set(du, kQuadrants));
  const auto square = hn::Mul(r, r);
  const auto cube = hn::MulAdd(r, square, hn::Zero(d));  // Never -0, so that sin(-0) is -0.
  const auto sine = hn::MulAdd(cube, Polynomial(d, square, Minimax<T>::kSin), r);
  const auto cosine = hn::MulAdd(square, Polynomial(d, square, Minimax<T>::kCos), Splat(d, 1));
  const auto sign =
      hn::And(hn::BitCast(d, hn::ShiftLeft<sizeof(T) * 8 - 2>(quadrant)), hn::SignBit(d));
  return hn::Xor(hn::IfThenElse(IsOdd(d, quadrant), cosine, sine), sign);
}

inline float LibrarySin(float x) { return HLO2CPP_LIBC(sinf)(x); }
inline double LibrarySin(double x) { return HLO2CPP_LIBC(sin)(x); }
inline float LibraryCos(float x) { return HLO2CPP_LIBC(cosf)(x); }
inline double LibraryCos(double x) { return HLO2CPP_LIBC(cos)(x); }
inline float LibraryTan(float x) { return HLO2CPP_LIBC(tanf)(x); }
inline double LibraryTan(double x) { return HLO2CPP_LIBC(tan)(x); }

}  // namespace math

template <class D>
HWY_INLINE hn::Vec<D> Sin(D d, hn::Vec<D> x) {
  return math::UnlessHuge(d, x, math::ShiftedSine<0>(d, x), math::LibrarySin);
}

template <class D>
HWY_INLINE hn::Vec<D> Cos(D d, hn::Vec<D> x) {
  return math::UnlessHuge(d, x, math::ShiftedSine<1>(d, x), math::LibraryCos);
}

template <class D>
HWY_INLINE hn::Vec<D> Tan(D d, hn::Vec<D> x) {
  hn::Vec<hn::RebindToUnsigned<D>> quadrant;
  const auto r = math::ReduceByHalfPi(d, x, quadrant);
  auto tangent = math::OddPolynomial(d, r, hn::Mul(r, r), Minimax<hn::TFromD<D>>::kTan);
  tangent = hn::IfThenElse(math::IsOdd(d, quadrant), hn::Div(math::Splat(d, -1), tangent), tangent);
  return math::UnlessHuge(d, x, tangent, math::LibraryTan);
}

HLO2CPP_OVERLOAD_FOR_SCALARS(Sin)
HLO2CPP_OVERLOAD_FOR_SCALARS(Cos)
HLO2CPP_OVERLOAD_FOR_SCALARS(Tan)

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_MATH_TRIG_INL_H_
