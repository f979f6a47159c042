// Shuffles between groups in memory, such as the colours of each pixel, and a vector for each
// member. A group has 2, 3, 4, 6 or 8 members.
#if defined(HLO2CPP_RUNTIME_OPS_INTERLEAVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_INTERLEAVE_INL_H_
#undef HLO2CPP_RUNTIME_OPS_INTERLEAVE_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_INTERLEAVE_INL_H_
#endif

#include <cstddef>

#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace groups {

// Highway 1.0.3 takes twice the shuffles for AVX-512, and leaves some of them as calls.
template <class D>
constexpr bool kIsAvx512 = (HWY_ARCH_X86 != 0) && (sizeof(hn::TFromD<D>) * kMaxLanes<D> == 64);

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
template <typename T>
struct Places {
  static constexpr size_t kLanes = 64 / sizeof(T);
  T place[kLanes] = {};
};

// In kSize vectors of groups, of one member's lanes; or else in the members, of one vector's lanes.
template <typename T, size_t kSize, size_t kWhich, bool kOfMember>
inline constexpr Places<T> kPlaces = [] {
  Places<T> places;
  for (size_t lane = 0; lane < places.kLanes; ++lane) {
    const size_t element = kWhich * places.kLanes + lane;
    places.place[lane] = static_cast<T>(
        kOfMember ? lane * kSize + kWhich : element % kSize * places.kLanes + element / kSize);
  }
  return places;
}();

template <class V>
HWY_INLINE V FromPair(V places, V low, V high) {
  if constexpr (sizeof(hn::TFromV<V>) == 2)
    return V{_mm512_permutex2var_epi16(low.raw, places.raw, high.raw)};
  if constexpr (sizeof(hn::TFromV<V>) == 4)
    return V{_mm512_permutex2var_epi32(low.raw, places.raw, high.raw)};
  if constexpr (sizeof(hn::TFromV<V>) == 8)
    return V{_mm512_permutex2var_epi64(low.raw, places.raw, high.raw)};
}

template <size_t kSize, size_t kWhich, bool kOfMember, class D, class V>
HWY_INLINE V Pick(D d, V v0, V v1, V v2, V v3) {
  const hn::RebindToSigned<D> di;
  const auto places =
      hn::LoadU(di, kPlaces<hn::TFromD<decltype(di)>, kSize, kWhich, kOfMember>.place);
  const auto early = FromPair(places, hn::BitCast(di, v0), hn::BitCast(di, v1));
  const auto late = FromPair(places, hn::BitCast(di, v2), hn::BitCast(di, v3));
  return hn::BitCast(
      d, kSize == 2 ? early
                    : hn::IfThenElse(hn::Lt(places, hn::Set(di, 2 * kMaxLanes<D>)), early, late));
}
#else
template <size_t kSize, size_t kWhich, bool kOfMember, class D, class V>
V Pick(D d, V v0, V v1, V v2, V v3);
#endif

// Lane i is from[i * kSize + kMember].
template <size_t kMember, size_t kSize, class D>
HWY_INLINE hn::Vec<D> Member(D d, const hn::TFromD<D>* from) {
  [[maybe_unused]] const size_t lanes = hn::Lanes(d);
  if constexpr (kMaxLanes<D> == 1) {
    return hn::LoadU(d, from + kMember);
#if HWY_TARGET != HWY_SCALAR
  } else if constexpr (kSize > 4) {  // A group is two halves.
    constexpr size_t kHalf = kSize / 2;
    const auto first = Member<kMember % kHalf, kHalf>(d, from);
    const auto second = Member<kMember % kHalf, kHalf>(d, from + kHalf * lanes);
    return kMember < kHalf ? hn::ConcatEven(d, second, first) : hn::ConcatOdd(d, second, first);
  } else if constexpr (kIsAvx512<D> && sizeof(*from) == 1) {
    const hn::Half<D> half;
    return hn::Combine(d, Member<kMember, kSize>(half, from + kSize * lanes / 2),
                       Member<kMember, kSize>(half, from));
  } else if constexpr (kIsAvx512<D>) {
    return Pick<kSize, kMember, true>(d, hn::LoadU(d, from), hn::LoadU(d, from + lanes),
                                      hn::LoadU(d, from + 2 % kSize * lanes),
                                      hn::LoadU(d, from + 3 % kSize * lanes));
  } else {
    auto v0 = hn::Zero(d), v1 = v0, v2 = v0, v3 = v0;
    if constexpr (kSize == 2) hn::LoadInterleaved2(d, from, v0, v1);
    if constexpr (kSize == 3) hn::LoadInterleaved3(d, from, v0, v1, v2);
    if constexpr (kSize == 4) hn::LoadInterleaved4(d, from, v0, v1, v2, v3);
    return kMember == 0 ? v0 : kMember == 1 ? v1 : kMember == 2 ? v2 : v3;
#endif
  }
}

// Whether AsWords can give each lane of D a group of kBytes.
template <size_t kBytes, class D>
constexpr bool kFitsWords = sizeof(hn::TFromD<D>) == 4 &&
                            (kBytes == 4 ||
                             (kBytes == 3 && !HWY_HAVE_SCALABLE && kMaxLanes<D> >= 8));

// A group to each lane, from its low byte on. The rest of a lane is junk.
template <size_t kBytes, class DU>
HWY_INLINE hn::Vec<DU> AsWords(DU du, const uint8_t* from) {
  const hn::Repartition<uint8_t, DU> bytes;
  if constexpr (kBytes == 4) {
    return hn::BitCast(du, hn::LoadU(bytes, from));
#if HWY_TARGET != HWY_SCALAR
  } else if constexpr (kMaxLanes<DU> > 8) {
    const hn::Half<DU> half;
    return hn::Combine(du, AsWords<kBytes>(half, from + kBytes * hn::Lanes(half)),
                       AsWords<kBytes>(half, from));
  } else {  // The upper four groups are the end of the last 16 bytes.
    static constexpr uint8_t kSources[] = {0, 1, 2, 0, 3, 4, 5, 0, 6,  7,  8,  0, 9,  10, 11, 0,
                                           4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 0, 13, 14, 15, 0};
    const hn::Half<decltype(bytes)> half;
    const auto both = hn::Combine(bytes, hn::LoadU(half, from + 8), hn::LoadU(half, from));
    return hn::BitCast(du, hn::TableLookupBytes(both, hn::LoadU(bytes, kSources)));
#endif
  }
}

template <size_t kSize, class D, class V>
HWY_INLINE void StoreUpToFour(D d, hn::TFromD<D>* to, V v0, V v1, V v2, V v3) {
  [[maybe_unused]] const size_t lanes = hn::Lanes(d);
  if constexpr (kIsAvx512<D> && sizeof(*to) == 1) {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    StoreUpToFour<kSize>(half, to, hn::LowerHalf(half, v0), hn::LowerHalf(half, v1),
                         hn::LowerHalf(half, v2), hn::LowerHalf(half, v3));
    StoreUpToFour<kSize>(half, to + kSize * lanes / 2, hn::UpperHalf(half, v0),
                         hn::UpperHalf(half, v1), hn::UpperHalf(half, v2), hn::UpperHalf(half, v3));
#endif
  } else if constexpr (kIsAvx512<D>) {
    hn::StoreU(Pick<kSize, 0, false>(d, v0, v1, v2, v3), d, to);
    hn::StoreU(Pick<kSize, 1, false>(d, v0, v1, v2, v3), d, to + lanes);
    if constexpr (kSize > 2)
      hn::StoreU(Pick<kSize, 2, false>(d, v0, v1, v2, v3), d, to + 2 * lanes);
    if constexpr (kSize > 3)
      hn::StoreU(Pick<kSize, 3, false>(d, v0, v1, v2, v3), d, to + 3 * lanes);
  } else {
    if constexpr (kSize == 2) hn::StoreInterleaved2(v0, v1, d, to);
    if constexpr (kSize == 3) hn::StoreInterleaved3(v0, v1, v2, d, to);
    if constexpr (kSize == 4) hn::StoreInterleaved4(v0, v1, v2, v3, d, to);
  }
}

// The reverse of Member, for all the members.
template <class D, class... V>
HWY_INLINE void Store(D d, hn::TFromD<D>* to, V... members) {
  constexpr size_t kSize = sizeof...(V);
  constexpr size_t kHalf = kSize / 2;
  hn::TFromD<D> all[kSize][kMaxLanes<D>];  // Vectors may have no size, and so cannot form arrays.
  size_t next = 0;
  (hn::StoreU(members, d, all[next++]), ...);
  const auto member = [&](size_t i) HWY_ATTR { return hn::LoadU(d, all[i % kSize]); };
  if constexpr (kSize <= 4) {
    StoreUpToFour<kSize>(d, to, member(0), member(1), member(2), member(3));
  } else {  // Each is first paired with the one that is half a group on.
    hn::TFromD<D> pairs[kHalf][2 * kMaxLanes<D>];
    HWY_UNROLL(4)
    for (size_t i = 0; i < kHalf; ++i) groups::Store(d, pairs[i], member(i), member(i + kHalf));
    HWY_UNROLL(2)
    for (size_t part = 0; part < 2; ++part) {
      const size_t first = part * hn::Lanes(d);
      const auto pair = [&](size_t i) HWY_ATTR { return hn::LoadU(d, pairs[i % kHalf] + first); };
      StoreUpToFour<kHalf>(d, to + first * kHalf, pair(0), pair(1), pair(2), pair(3));
    }
  }
}

}  // namespace groups

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_INTERLEAVE_INL_H_
