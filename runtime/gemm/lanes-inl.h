// The vectors that products work on, and how elements of any type get into them.
#if defined(HLO2CPP_RUNTIME_GEMM_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_LANES_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_LANES_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_LANES_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/element_types.h"
#include "runtime/gemm/blocking.h"
#include "runtime/ops/narrow-inl.h"
#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

using namespace tiling;  // NOLINT(google-build-using-namespace)

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
inline constexpr Family kFamily = kFallback;
#elif HWY_ARCH_X86
inline constexpr Family kFamily = HWY_TARGET <= HWY_AVX3 ? kAvx512 : kAvx2;
#elif HWY_ARCH_ARM_A64
inline constexpr Family kFamily = HWY_MAX_BYTES > 16 ? kSve : kNeon;
#else
inline constexpr Family kFamily = kFallback;
#endif
inline constexpr Tuning kTuning = kTunings[kFamily];
inline constexpr bool kHasVectors = HWY_TARGET != HWY_SCALAR;

template <typename T>
using WideTag = hn::CappedTag<T, kLineBytes / sizeof(T)>;
template <typename T>
using NarrowTag = hn::CappedTag<T, 16 / sizeof(T)>;
template <typename T>
using SingleTag = hn::CappedTag<T, 1>;

// Loads Lanes(d) elements, each converted exactly to the type of the lanes.
template <typename D, typename From>
HWY_INLINE hn::Vec<D> LoadWidened(D d, const From* from) {
  using T = hn::TFromD<D>;
  if constexpr (std::is_same_v<From, T>) {
    return hn::LoadU(d, from);
  } else if constexpr (std::is_same_v<From, F16>) {
    return DecodeF16Quietly(
        d, hn::LoadU(hn::Rebind<uint16_t, D>(), reinterpret_cast<const uint16_t*>(from)));
  } else if constexpr (std::is_same_v<From, BF16>) {
    const auto bits = LoadWidened(hn::RebindToSigned<D>(), reinterpret_cast<const uint16_t*>(from));
    return hn::BitCast(d, hn::ShiftLeft<16>(bits));
  } else if constexpr (std::is_same_v<T, float>) {
    return hn::ConvertTo(d, LoadWidened(hn::RebindToSigned<D>(), from));
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<From, D>(), from));
  }
}

// a * b + sum, fused for floats and wrapping for integers.
template <typename D>
HWY_INLINE hn::Vec<D> AddProduct(D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> sum) {
  if constexpr (std::is_floating_point_v<hn::TFromD<D>>) {
    return hn::MulAdd(a, b, sum);
  } else {
    const hn::RebindToUnsigned<D> du;
    return hn::Add(hn::BitCast(d, hn::Mul(hn::BitCast(du, a), hn::BitCast(du, b))), sum);
  }
}

#if !HWY_HAVE_SCALABLE && HWY_TARGET != HWY_SCALAR
// Adds up the 128-bit blocks of a vector.
template <typename D>
HWY_INLINE auto SumOfBlocks(D /*d*/, hn::Vec<D> v) {
  if constexpr (hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) <= 16) {
    return v;
  } else {
    const hn::Half<D> half;
    return SumOfBlocks(half, hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
  }
}
#endif

// The sum of the lanes of each of four vectors. They share their shuffles, in one order for all.
template <typename D, typename V = hn::Vec<D>, typename T = hn::TFromD<D>>
HWY_INLINE void StoreSumsOfLanes(D d, V v0, V v1, V v2, V v3, T (&sums)[4]) {
#if !HWY_HAVE_SCALABLE && HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(D()) * sizeof(T) >= 16) {
    const NarrowTag<T> block;
    const auto first =
        SumOfBlocks(d, hn::Add(hn::InterleaveLower(d, v0, v1), hn::InterleaveUpper(d, v0, v1)));
    const auto second =
        SumOfBlocks(d, hn::Add(hn::InterleaveLower(d, v2, v3), hn::InterleaveUpper(d, v2, v3)));
    if constexpr (sizeof(T) == 8) {
      hn::StoreU(first, block, sums);
      hn::StoreU(second, block, sums + 2);
    } else {
      hn::StoreU(hn::Add(hn::ConcatLowerLower(block, second, first),
                         hn::ConcatUpperUpper(block, second, first)),
                 block, sums);
    }
    return;
  }
#endif
  sums[0] = hn::GetLane(hn::SumOfLanes(d, v0));
  sums[1] = hn::GetLane(hn::SumOfLanes(d, v1));
  sums[2] = hn::GetLane(hn::SumOfLanes(d, v2));
  sums[3] = hn::GetLane(hn::SumOfLanes(d, v3));
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_LANES_INL_H_
