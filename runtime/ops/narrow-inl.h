// Types under 32 bits live in 32-bit lanes: floats as f32, integers extended by their sign. These
// functions go between such values and the bits that the narrow type has in memory.
#if defined(HLO2CPP_RUNTIME_OPS_NARROW_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_NARROW_INL_H_
#undef HLO2CPP_RUNTIME_OPS_NARROW_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_NARROW_INL_H_
#endif

#include "runtime/element_types.h"
#include "runtime/ops/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace narrow {

template <int kWidth, typename WideType, int kMantissaBits = 0>
struct Layout {
  using Wide = WideType;
  using Bits = std::conditional_t<(kWidth > 8), uint16_t, uint8_t>;
  static constexpr int kBits = kWidth;
  static constexpr int kMantissa = kMantissaBits;
};

template <typename T>
struct Format : Layout<8 * sizeof(T), std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>> {
};
template <>
struct Format<S2> : Layout<2, int32_t> {};
template <>
struct Format<S4> : Layout<4, int32_t> {};
template <>
struct Format<U2> : Layout<2, uint32_t> {};
template <>
struct Format<U4> : Layout<4, uint32_t> {};
template <>
struct Format<BF16> : Layout<16, float, 7> {};
template <>
struct Format<F16> : Layout<16, float, 10> {};
template <>
struct Format<F8E4M3FN> : Layout<8, float, 3> {};
template <>
struct Format<F8E5M2> : Layout<8, float, 2> {};
template <>
struct Format<F8E8M0FNU> : Layout<8, float, 0> {};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_F16C)
constexpr bool kConvertsF16 = true;
#else  // Highway's emulation loses infinities and NaNs.
constexpr bool kConvertsF16 = false;
#endif

// The lanes of D, with a sign if T has one.
template <typename T, class D>
using SignedLike =
    std::conditional_t<std::is_signed_v<T>, hn::RebindToSigned<D>, hn::RebindToUnsigned<D>>;

constexpr uint32_t kQuietBit = 0x400000;  // Of an f32 that is NaN.

// The fields of a float that has fewer exponent bits than f32.
template <typename T>
struct Fields {
  static constexpr int kMantissa = Format<T>::kMantissa;
  static constexpr int kDropped = 23 - kMantissa;
  static constexpr uint32_t kSign = 1U << (Format<T>::kBits - 1);
  static constexpr uint32_t kBias = (kSign >> (kMantissa + 1)) - 1;
  static constexpr uint32_t kRebias = (127 - kBias) << 23;
  // The first magnitude that is not finite. F8E4M3FN has no infinity, and one NaN.
  static constexpr uint32_t kOverflow =
      std::is_same_v<T, F8E4M3FN> ? kSign - 1 : (kSign - 1) >> kMantissa << kMantissa;
  // The f32 whose last place is worth the least subnormal.
  static constexpr uint32_t kSubnormalUnit = kRebias + ((kDropped + 1U) << 23);
};

// Adds what makes dropping the low bits round to the nearest, ties to even.
template <int kDropped, class DU>
HWY_INLINE hn::Vec<DU> AddRoundingBias(DU du, hn::Vec<DU> bits) {
  const auto is_odd = hn::And(hn::ShiftRight<kDropped>(bits), hn::Set(du, 1));
  return hn::Add(hn::Add(bits, hn::Set(du, (1U << (kDropped - 1)) - 1)), is_odd);
}

// Rounds. A NaN keeps the leading bits of its payload, which must not all be zero.
template <typename T, class DU>
HWY_INLINE hn::Vec<DU> EncodeSmallFloat(DU du, hn::Vec<DU> bits) {
  using F = Fields<T>;
  const hn::RebindToFloat<DU> df;
  const auto size = hn::And(bits, hn::Set(du, 0x7fffffff));
  const auto unit = hn::Set(du, F::kSubnormalUnit);
  const auto subnormal =
      hn::Sub(hn::BitCast(du, hn::Add(hn::BitCast(df, size), hn::BitCast(df, unit))), unit);
  const auto normal = hn::ShiftRight<F::kDropped>(
      AddRoundingBias<F::kDropped>(du, hn::Sub(size, hn::Set(du, F::kRebias))));
  auto result = hn::IfThenElse(hn::Lt(size, hn::Set(du, F::kRebias + (1U << 23))), subnormal,
                               hn::Min(normal, hn::Set(du, F::kOverflow)));
  const auto payload = hn::And(hn::ShiftRight<F::kDropped>(size), hn::Set(du, F::kSign - 1));
  result = hn::IfThenElse(hn::Gt(size, hn::Set(du, 0x7f800000)),
                          hn::Or(payload, hn::Set(du, F::kOverflow)), result);
  return hn::Or(result, hn::ShiftRight<32 - Format<T>::kBits>(hn::Xor(bits, size)));
}

template <typename T, class DU>
HWY_INLINE hn::Vec<DU> DecodeSmallFloat(DU du, hn::Vec<DU> bits) {
  using F = Fields<T>;
  const hn::RebindToFloat<DU> df;
  const auto size = hn::And(bits, hn::Set(du, F::kSign - 1));
  const auto unit = hn::Set(du, F::kSubnormalUnit);
  const auto subnormal =
      hn::BitCast(du, hn::Sub(hn::BitCast(df, hn::Add(unit, size)), hn::BitCast(df, unit)));
  const auto shifted = hn::ShiftLeft<F::kDropped>(size);
  auto result = hn::IfThenElse(hn::Lt(size, hn::Set(du, 1U << F::kMantissa)), subnormal,
                               hn::Add(shifted, hn::Set(du, F::kRebias)));
  result = hn::IfThenElse(hn::Lt(size, hn::Set(du, F::kOverflow)), result,
                          hn::Or(shifted, hn::Set(du, 0x7f800000)));
  return hn::Or(result, hn::ShiftLeft<32 - Format<T>::kBits>(hn::Xor(bits, size)));
}

// F8E8M0FNU is an f32's exponent alone. Halves round up; all that is not positive and finite is
// NaN.
template <class DU>
HWY_INLINE hn::Vec<DU> EncodeExponent(DU du, hn::Vec<DU> bits) {
  const auto is_least = hn::Lt(bits, hn::Set(du, 0x600000));  // It is a subnormal f32.
  const auto exponent =
      hn::IfThenZeroElse(is_least, hn::ShiftRight<23>(hn::Add(bits, hn::Set(du, 0x400000))));
  const auto is_positive = hn::Lt(hn::Sub(bits, hn::Set(du, 1)), hn::Set(du, 0x7f800000));
  return hn::IfThenElse(is_positive, exponent, hn::Set(du, 0xff));
}

template <class DU>
HWY_INLINE hn::Vec<DU> DecodeExponent(DU du, hn::Vec<DU> bits) {
  const auto exponent = hn::And(bits, hn::Set(du, 0xff));
  // The least value and NaN both have the mantissa's first bit.
  const auto is_extreme = hn::Gt(hn::Sub(exponent, hn::Set(du, 1)), hn::Set(du, 0xfd));
  return hn::Or(hn::ShiftLeft<23>(exponent), hn::IfThenElseZero(is_extreme, hn::Set(du, 0x400000)));
}

}  // namespace narrow

// The type of the lanes that hold a T.
template <typename T>
using Wide = std::conditional_t<(sizeof(T) >= 4), T, typename narrow::Format<T>::Wide>;

// The bits of `x`, which is a value of T.
template <typename T, class DU>
HWY_INLINE hn::Vec<DU> Encode(DU du, hn::Vec<hn::Rebind<Wide<T>, DU>> x) {
  const auto bits = hn::BitCast(du, x);
  if constexpr (std::is_same_v<T, BF16>) {
    return hn::ShiftRight<16>(bits);
  } else if constexpr (std::is_same_v<T, F8E8M0FNU>) {
    return narrow::EncodeExponent(du, bits);
  } else if constexpr (std::is_same_v<Wide<T>, float>) {
    return narrow::EncodeSmallFloat<T>(du, bits);
  } else {
    return hn::And(bits, hn::Set(du, (1U << narrow::Format<T>::kBits) - 1));
  }
}

template <typename T, class D>
HWY_INLINE hn::Vec<D> Decode(D d, hn::Vec<hn::RebindToUnsigned<D>> bits) {
  if constexpr (std::is_same_v<T, BF16>) {
    return hn::BitCast(d, hn::ShiftLeft<16>(bits));
  } else if constexpr (std::is_same_v<T, F8E8M0FNU>) {
    return hn::BitCast(d, narrow::DecodeExponent(hn::RebindToUnsigned<D>(), bits));
  } else if constexpr (std::is_same_v<Wide<T>, float>) {
    return hn::BitCast(d, narrow::DecodeSmallFloat<T>(hn::RebindToUnsigned<D>(), bits));
  } else {
    constexpr int kUnused = 8 * sizeof(hn::TFromD<D>) - narrow::Format<T>::kBits;
    const auto extended =
        hn::BitCast(narrow::SignedLike<Wide<T>, D>(), hn::ShiftLeft<kUnused>(bits));
    return hn::BitCast(d, hn::ShiftRight<kUnused>(extended));
  }
}

// By an instruction where there is one, which makes a signalling NaN quiet.
template <class D>
HWY_INLINE hn::Vec<D> DecodeF16Quietly(D d, hn::Vec<hn::Rebind<uint16_t, D>> bits) {
  if constexpr (narrow::kConvertsF16) {
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), bits));
  } else {
    return Decode<F16>(d, hn::PromoteTo(hn::RebindToUnsigned<D>(), bits));
  }
}

// Not for a NaN with anything in its low half, which arithmetic on bf16 values never gives.
template <class D>
HWY_INLINE hn::Vec<D> RoundToBF16(D d, hn::Vec<D> x) {
  const hn::RebindToUnsigned<D> du;
  const auto biased = narrow::AddRoundingBias<16>(du, hn::BitCast(du, x));
  return hn::BitCast(d, hn::And(biased, hn::Set(du, 0xffff0000)));
}

HWY_INLINE float RoundToBF16(float x) {
  const Tag<float, 1> d;
  return hn::GetLane(RoundToBF16(d, hn::Set(d, x)));
}

// Rounds a float to the nearest value of T, or wraps an integer.
template <typename T, class D>
HWY_INLINE hn::Vec<D> Narrow(D d, hn::Vec<D> x) {
  const hn::RebindToUnsigned<D> du;
  [[maybe_unused]] const auto bits = hn::BitCast(du, x);
  if constexpr (std::is_same_v<T, F16> && narrow::kConvertsF16) {
    return hn::PromoteTo(d, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), x));
  } else if constexpr (std::is_same_v<T, BF16>) {
    const auto quiet = hn::Or(bits, hn::Set(du, narrow::kQuietBit));
    const auto rounded = hn::IfThenElse(hn::RebindMask(du, hn::Eq(x, x)),
                                        narrow::AddRoundingBias<16>(du, bits), quiet);
    return hn::BitCast(d, hn::And(rounded, hn::Set(du, 0xffff0000)));
  } else if constexpr (std::is_same_v<Wide<T>, float>) {
    const auto quiet =
        hn::IfThenZeroElse(hn::RebindMask(du, hn::Eq(x, x)), hn::Set(du, narrow::kQuietBit));
    return Decode<T>(d, Encode<T>(du, hn::BitCast(d, hn::Or(bits, quiet))));
  } else {
    return Decode<T>(d, bits);
  }
}

template <typename T>
HWY_INLINE uint32_t Encode(Wide<T> x) {
  return hn::GetLane(Encode<T>(Tag<uint32_t, 1>(), hn::Set(Tag<Wide<T>, 1>(), x)));
}

template <typename T>
HWY_INLINE Wide<T> Decode(uint32_t bits) {
  return hn::GetLane(Decode<T>(Tag<Wide<T>, 1>(), hn::Set(Tag<uint32_t, 1>(), bits)));
}

template <typename T, typename From>
HWY_INLINE From Narrow(From x) {
  const Tag<From, 1> d;
  return hn::GetLane(Narrow<T>(d, hn::Set(d, x)));
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_NARROW_INL_H_
