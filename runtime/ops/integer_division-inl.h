// HLO's division of integers, which truncates and never traps: x / 0 has every bit set.
#if defined(HLO2CPP_RUNTIME_OPS_INTEGER_DIVISION_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_INTEGER_DIVISION_INL_H_
#undef HLO2CPP_RUNTIME_OPS_INTEGER_DIVISION_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_INTEGER_DIVISION_INL_H_
#endif

#include "runtime/ops/integers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

template <typename T>
HWY_INLINE T Quotient(T a, T b) {
  constexpr T kAllOnes = static_cast<T>(-1);
  if (b == 0) return kAllOnes;
  return std::is_signed_v<T> && b == kAllOnes ? WrappingNeg(a) : a / b;
}

template <typename T>
HWY_INLINE T Remainder(T a, T b) {
  return WrappingSub(a, WrappingMul(Quotient(a, b), b));
}

namespace division {

// The whole products of the low halves of 64-bit lanes.
template <class D>
HWY_INLINE hn::Vec<D> MulLowHalves(D /*d*/, hn::Vec<D> a, hn::Vec<D> b) {
  const hn::Repartition<uint32_t, D> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
}

// The upper half of each whole product of unsigned numbers.
template <class D>
HWY_INLINE hn::Vec<D> MulHigh(D d, hn::Vec<D> x, hn::TFromD<D> factor) {
  if constexpr (sizeof(factor) == 4) {
    const hn::Repartition<uint64_t, D> pairs;
    const auto by = hn::Set(pairs, factor), even = hn::BitCast(pairs, x);
    return hn::OddEven(hn::BitCast(d, MulLowHalves(pairs, hn::ShiftRight<32>(even), by)),
                       hn::BitCast(d, hn::ShiftRight<32>(MulLowHalves(pairs, even, by))));
  } else {
    const auto low = hn::Set(d, factor), high = hn::Set(d, factor >> 32);
    const auto x_high = hn::ShiftRight<32>(x);
    const auto first =
        hn::Add(MulLowHalves(d, x_high, low), hn::ShiftRight<32>(MulLowHalves(d, x, low)));
    const auto second = hn::Add(MulLowHalves(d, x, high), hn::And(first, hn::Set(d, 0xffffffff)));
    return hn::Add(MulLowHalves(d, x_high, high),
                   hn::Add(hn::ShiftRight<32>(first), hn::ShiftRight<32>(second)));
  }
}

#if defined(__SIZEOF_INT128__) && !defined(_MSC_VER)  // MSVC's library cannot divide them.
__extension__ using Uint128 = unsigned __int128;
#else
using Uint128 = void;
#endif

// The type that holds a whole product, or void.
template <typename U>
using Doubled = std::conditional_t<sizeof(U) == 4, uint64_t, Uint128>;

// Granlund and Montgomery's method, for any unsigned divisor but 0. The C++ compiler does the
// scalar part once, outside the loop, or as it compiles.
template <class D>
HWY_INLINE hn::Vec<D> DivideUnsigned(D d, hn::Vec<D> x, hn::TFromD<D> divisor) {
  using U = hn::TFromD<D>;
  const int log = static_cast<int>(8 * sizeof(U) - LeadingZeros<U>(divisor - 1));  // Rounded up.
  const auto excess = (Doubled<U>{1} << log) - divisor;
  const auto factor = static_cast<U>((excess << (8 * sizeof(U))) / divisor + 1);
  if (excess == 0) return hn::ShiftRightSame(x, log);
  const auto high = MulHigh(d, x, factor);
  return hn::ShiftRightSame(hn::Add(high, hn::ShiftRight<1>(hn::Sub(x, high))), log - 1);
}

}  // namespace division

template <class D>
HWY_INLINE hn::Vec<D> Quotient(D d, hn::Vec<D> a, hn::Vec<D> b) {
  using T = hn::TFromD<D>;
#if HWY_HAVE_FLOAT64 && !HWY_HAVE_SCALABLE && HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<T, int32_t> && kMaxLanes<D> != 1 && !kEmulatesVectors) {
    // A quotient of doubles is never rounded up as far as the next integer.
    const hn::Half<D> half;
    const hn::Rebind<double, decltype(half)> doubles;
    const auto divide = [&](auto x, auto y) HWY_ATTR {
      return hn::DemoteTo(half, hn::Div(hn::PromoteTo(doubles, x), hn::PromoteTo(doubles, y)));
    };
    const auto quotient = hn::Combine(d, divide(hn::UpperHalf(half, a), hn::UpperHalf(half, b)),
                                      divide(hn::LowerHalf(half, a), hn::LowerHalf(half, b)));
    const auto all_ones = hn::Set(d, -1);
    return hn::IfThenElse(hn::Eq(b, all_ones), WrappingNeg(d, a),
                          hn::IfThenElse(hn::Eq(b, hn::Zero(d)), all_ones, quotient));
  }
#endif
  return PerLane(d, d, a, b, [](T x, T y) HWY_ATTR { return Quotient(x, y); });
}

template <class D>
HWY_INLINE hn::Vec<D> Remainder(D d, hn::Vec<D> a, hn::Vec<D> b) {
  return hn::Sub(a, WrappingMul(d, Quotient(d, a, b), b));
}

// One divisor for all the lanes makes a multiplication of it.
template <class D>
HWY_INLINE hn::Vec<D> QuotientBy(D d, hn::Vec<D> a, hn::TFromD<D> b) {
  using T = hn::TFromD<D>;
  using U = hwy::MakeUnsigned<T>;
  if constexpr (std::is_void_v<division::Doubled<U>> || kMaxLanes<D> == 1 || kEmulatesVectors ||
                HWY_HAVE_SCALABLE) {
    return Quotient(d, a, hn::Set(d, b));
  } else {
    const hn::RebindToUnsigned<D> du;
    const auto if_by_zero = hn::Set(d, b == 0 ? static_cast<T>(-1) : 0);
    if constexpr (std::is_signed_v<T>) {
      const U size = static_cast<U>(WrappingAbs(b)) + (b == 0 ? 1 : 0);
      const auto quotient =
          hn::BitCast(d, division::DivideUnsigned(du, hn::BitCast(du, hn::Abs(a)), size));
      const auto sign = hn::Xor(hn::BroadcastSignBit(a), hn::Set(d, b < 0 ? -1 : 0));
      return hn::Or(hn::Sub(hn::Xor(quotient, sign), sign), if_by_zero);
    } else {
      return hn::Or(division::DivideUnsigned(du, a, b + (b == 0 ? 1 : 0)), if_by_zero);
    }
  }
}

template <class D>
HWY_INLINE hn::Vec<D> RemainderBy(D d, hn::Vec<D> a, hn::TFromD<D> b) {
  return hn::Sub(a, WrappingMul(d, QuotientBy(d, a, b), hn::Set(d, b)));
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_INTEGER_DIVISION_INL_H_
