// HLO's `convert` among the numbers of 32 and 64 bits. To an integer, a float is truncated and
// saturates, and NaN gives 0.
#if defined(HLO2CPP_RUNTIME_OPS_CONVERT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_CONVERT_INL_H_
#undef HLO2CPP_RUNTIME_OPS_CONVERT_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_CONVERT_INL_H_
#endif

#include "runtime/ops/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

template <typename To, typename From>
HWY_INLINE To Convert(From x) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    constexpr From kBeyondMax = static_cast<From>(hwy::LimitsMax<To>() / 2 + 1) * 2;
    if (x >= kBeyondMax) return hwy::LimitsMax<To>();
    if (!(x > static_cast<From>(hwy::LimitsMin<To>()))) return x < 0 ? hwy::LimitsMin<To>() : 0;
  }
  return static_cast<To>(x);
}

template <class DTo, class DFrom>
HWY_INLINE hn::Vec<DTo> Convert(DTo to, DFrom from, hn::Vec<DFrom> x) {
  using To = hn::TFromD<DTo>;
  using From = hn::TFromD<DFrom>;
  constexpr bool kBothIntegers = std::is_integral_v<To> && std::is_integral_v<From>;
  constexpr bool kOnlyToIsInteger = std::is_integral_v<To> && !kBothIntegers;
  constexpr bool kIsNative = !kEmulatesVectors && std::is_signed_v<To> && std::is_signed_v<From>;
  if constexpr (kBothIntegers && sizeof(To) == sizeof(From)) {
    return hn::BitCast(to, x);
  } else if constexpr (kBothIntegers && sizeof(To) > sizeof(From)) {
    return hn::BitCast(to, hn::PromoteTo(hn::Rebind<hwy::MakeWide<From>, DFrom>(), x));
  } else if constexpr (kBothIntegers) {
    return hn::BitCast(to, hn::TruncateTo(hn::RebindToUnsigned<DTo>(),
                                          hn::BitCast(hn::RebindToUnsigned<DFrom>(), x)));
  } else if constexpr (kIsNative && kOnlyToIsInteger && sizeof(To) == sizeof(From)) {
    return hn::ConvertTo(to, hn::IfThenElseZero(hn::Eq(x, x), x));
  } else if constexpr (kIsNative && kOnlyToIsInteger && sizeof(To) < sizeof(From)) {
    return hn::DemoteTo(to, hn::IfThenElseZero(hn::Eq(x, x), x));
  } else if constexpr (kIsNative && kOnlyToIsInteger) {
    const hn::RebindToFloat<DTo> wide;
    return Convert(to, wide, hn::PromoteTo(wide, x));
  } else if constexpr (kIsNative && sizeof(To) == sizeof(From)) {
    return hn::ConvertTo(to, x);
  } else if constexpr (kIsNative && sizeof(To) > sizeof(From)) {
    return hn::PromoteTo(to, x);
  } else if constexpr (kIsNative && std::is_same_v<From, double>) {
    return hn::DemoteTo(to, x);
  } else if constexpr (!kEmulatesVectors && std::is_same_v<From, uint32_t> &&
                       std::is_same_v<To, float>) {
    // Both halves convert exactly, so only their sum is rounded.
    const hn::RebindToSigned<DFrom> di;
    const auto high = hn::ConvertTo(to, hn::BitCast(di, hn::ShiftRight<16>(x)));
    return hn::MulAdd(high, hn::Set(to, 65536),
                      hn::ConvertTo(to, hn::BitCast(di, hn::And(x, hn::Set(from, 0xffff)))));
  } else {
    return PerLane(to, from, x, x, [](From lane, From) HWY_ATTR { return Convert<To>(lane); });
  }
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_CONVERT_INL_H_
