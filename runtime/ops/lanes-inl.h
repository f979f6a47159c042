// What every kernel uses: indices, tags and masks.
#if defined(HLO2CPP_RUNTIME_OPS_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_LANES_INL_H_
#undef HLO2CPP_RUNTIME_OPS_LANES_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_LANES_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// The tag for lanes of T in a loop that has at most kCap lanes, and no type wider than Widest.
template <typename T, size_t kCap, typename Widest = T>
using Tag = hn::Rebind<T, hn::CappedTag<Widest, kCap>>;

// Highway's fallback targets are loops over lanes that stray from IEEE at the edges.
constexpr bool kEmulatesVectors = HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128;

template <typename T>
constexpr T kInfinity = std::numeric_limits<T>::infinity();

template <typename To, typename From>
HWY_INLINE To BitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

template <typename T>
HWY_INLINE T FromBits(hwy::MakeUnsigned<T> bits) {
  return BitCast<T>(bits);
}

HWY_INLINE int64_t ClampIndex(int64_t index, int64_t min, int64_t max) {
  return index < min ? min : index > max ? max : index;
}

HWY_INLINE bool InRange(int64_t index, int64_t min, int64_t max) {
  return min <= index && index <= max;
}

HWY_INLINE size_t LanesLeft(int64_t lanes, int64_t elements) {
  return static_cast<size_t>(elements < lanes ? elements : lanes);
}

// first, first + stride, first + 2 * stride, ...
template <class D>
HWY_INLINE hn::Vec<D> Steps(D d, int64_t first, int64_t stride) {
  const hn::RebindToUnsigned<D> du;
  using U = hn::TFromD<decltype(du)>;
  const auto steps =
      stride == 1 ? LaneNumbers(du) : hn::Mul(LaneNumbers(du), hn::Set(du, static_cast<U>(stride)));
  return hn::BitCast(d, hn::Add(hn::Set(du, static_cast<U>(first)), steps));
}

template <class D>
HWY_INLINE hn::Mask<D> SplatMask(D d, bool value) {
  return FirstLanes(d, value ? hn::Lanes(d) : 0);
}

template <class M>
HWY_INLINE M SelectMask(M condition, M yes, M no) {
  return hn::Or(hn::And(condition, yes), hn::AndNot(condition, no));
}

// The same lanes of a mask, for another type.
template <class To, class From>
HWY_INLINE hn::Mask<To> CastMask(To to, [[maybe_unused]] From from, hn::Mask<From> mask) {
  if constexpr (sizeof(hn::TFromD<To>) == sizeof(hn::TFromD<From>)) {
    return hn::RebindMask(to, mask);
  } else {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return hn::Mask<To>{mask.raw};  // A bit for each lane, whatever its width.
#else
    const hn::RebindToUnsigned<To> unsigned_to;
    const auto bits = hn::BitCast(hn::RebindToUnsigned<From>(), hn::VecFromMask(from, mask));
    if constexpr (sizeof(hn::TFromD<To>) < sizeof(hn::TFromD<From>)) {
      return hn::MaskFromVec(hn::BitCast(to, hn::TruncateTo(unsigned_to, bits)));
    } else {
      const auto low = hn::PromoteTo(unsigned_to, bits);
      return hn::MaskFromVec(hn::BitCast(to, hn::Or(low, hn::ShiftLeft<32>(low))));
    }
#endif
  }
}

// Applies a scalar function to each lane, for what no instruction does.
template <class To, class From, typename Function>
HWY_INLINE hn::Vec<To> PerLane(To to, From from, hn::Vec<From> x, hn::Vec<From> y,
                               Function function) {
  hn::TFromD<From> xs[kMaxLanes<From>];
  hn::TFromD<From> ys[kMaxLanes<From>];
  hn::TFromD<To> results[kMaxLanes<To>];
  hn::StoreU(x, from, xs);
  hn::StoreU(y, from, ys);
  for (size_t lane = 0; lane < hn::Lanes(to); ++lane) results[lane] = function(xs[lane], ys[lane]);
  return hn::LoadU(to, results);
}

// Each lane by its own count, which is in range. On x86, Highway 1.0.3 takes the count of a lone
// 32-bit lane from 64 bits of its register, half of which are junk.
template <class D>
HWY_INLINE hn::Vec<D> Shl(D /*d*/, hn::Vec<D> x, hn::Vec<D> counts) {
  if constexpr (kMaxLanes<D> == 1) {
    return hn::ShiftLeftSame(x, static_cast<int>(hn::GetLane(counts)));
  } else {
    return hn::Shl(x, counts);
  }
}

template <class D>
HWY_INLINE hn::Vec<D> Shr(D /*d*/, hn::Vec<D> x, hn::Vec<D> counts) {
  if constexpr (kMaxLanes<D> == 1) {
    return hn::ShiftRightSame(x, static_cast<int>(hn::GetLane(counts)));
  } else {
    return hn::Shr(x, counts);
  }
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_LANES_INL_H_
