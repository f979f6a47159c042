// Loads and stores of every element type. A `count` is how many lanes take part, at least one; no
// byte beyond theirs is touched.
#if defined(HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
#undef HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
#endif

#include "runtime/ops/interleave-inl.h"
#include "runtime/ops/narrow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

struct AllLanes {};

namespace memory {

// What a T is moved as, and as many of those as D has lanes.
template <typename T>
using Bits = std::conditional_t<(sizeof(T) >= 4), T, typename narrow::Format<T>::Bits>;
template <typename T, class D>
using BitsTag = hn::Rebind<Bits<T>, D>;

template <typename T>
HWY_INLINE auto* AsBits(T* elements) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Bits<std::remove_const_t<T>>,
                                             Bits<std::remove_const_t<T>>>*>(elements);
}

template <class D>
HWY_INLINE size_t Count(D d, AllLanes /*all*/) {
  return hn::Lanes(d);
}

template <class D>
HWY_INLINE size_t Count(D d, size_t count) {
  return HWY_MIN(count, hn::Lanes(d));
}

// Highway 1.0.3 takes several shuffles for what AVX-512 has an instruction for.
template <class D, class V>
HWY_INLINE hn::Vec<D> Truncate(D d, V v) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  constexpr size_t kFrom = sizeof(hn::TFromV<V>), kTo = sizeof(hn::TFromD<D>);
  if constexpr (sizeof(V) == 64 && kFrom == 4 && kTo == 1)
    return {_mm512_maskz_cvtepi32_epi8(0xffff, v.raw)};
  if constexpr (sizeof(V) == 64 && kFrom == 4 && kTo == 2)
    return {_mm512_maskz_cvtepi32_epi16(0xffff, v.raw)};
  if constexpr (sizeof(V) == 64 && kFrom == 2)
    return {_mm512_maskz_cvtepi16_epi8(0xffffffff, v.raw)};
#endif
  return hn::TruncateTo(d, v);
}

template <typename T, class D>
HWY_INLINE hn::Vec<D> ToValues(D d, hn::Vec<BitsTag<T, D>> bits) {
  [[maybe_unused]] const hn::RebindToUnsigned<D> du;
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    return hn::BitCast(d, bits);
  } else if constexpr (std::is_integral_v<T>) {
    return hn::BitCast(
        d, hn::PromoteTo(narrow::SignedLike<T, D>(), hn::BitCast(hn::Rebind<T, D>(), bits)));
  } else if constexpr (std::is_same_v<T, F16> && narrow::kConvertsF16) {
    // The instruction makes a NaN quiet, and a copy must not.
    const auto values = DecodeF16Quietly(d, bits);
    const auto kept =
        hn::Or(hn::ShiftLeft<13>(hn::PromoteTo(du, bits)), hn::Set(du, ~narrow::kQuietBit));
    return hn::IfThenElse(hn::Eq(values, values), values, hn::And(values, hn::BitCast(d, kept)));
  } else {
    return Decode<T>(d, hn::PromoteTo(du, bits));
  }
}

template <typename T, class D>
HWY_INLINE hn::Vec<BitsTag<T, D>> ToBits(D /*d*/, hn::Vec<D> values) {
  const BitsTag<T, D> to;
  [[maybe_unused]] const hn::RebindToUnsigned<D> du;
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    return hn::BitCast(to, values);
  } else if constexpr (std::is_integral_v<T>) {
    return Truncate(to, hn::BitCast(du, values));
  } else if constexpr (std::is_same_v<T, F16> && narrow::kConvertsF16) {
    const auto bits = hn::BitCast(to, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), values));
    const auto made_quiet =
        hn::IfThenZeroElse(hn::RebindMask(du, hn::Eq(values, values)),
                           hn::AndNot(hn::BitCast(du, values), hn::Set(du, narrow::kQuietBit)));
    return hn::Xor(bits, hn::TruncateTo(to, hn::ShiftRight<13>(made_quiet)));
  } else {
    return Truncate(to, Encode<T>(du, values));
  }
}

#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SCALAR
template <class D>
HWY_INLINE hn::Vec<D> LoadFewer(D d, const hn::TFromD<D>* from, size_t count) {
  hn::TFromD<D> lanes[kMaxLanes<D>] = {};
  for (size_t lane = 0; lane < count; ++lane) std::memcpy(lanes + lane, from + lane, sizeof(*from));
  return hn::LoadU(d, lanes);
}

template <class D>
HWY_INLINE void StoreFewer(D d, hn::Vec<D> v, hn::TFromD<D>* to, size_t count) {
  hn::TFromD<D> lanes[kMaxLanes<D>];
  hn::StoreU(v, d, lanes);
  for (size_t lane = 0; lane < count; ++lane) std::memcpy(to + lane, lanes + lane, sizeof(*to));
}

template <class D, class Function>
HWY_INLINE hn::Vec<D> FromLanes(D d, const Function& lane_at) {
  hn::TFromD<D> lanes[kMaxLanes<D>];
  for (size_t lane = 0; lane < hn::Lanes(d); ++lane) lanes[lane] = lane_at(lane);
  return hn::LoadU(d, lanes);
}
#else
// These go by halves, since a vector loaded from lanes that were just stored waits for them.

// Fewer than all the lanes, with one access for each bit of `count`.
template <class D>
HWY_INLINE hn::Vec<D> LoadFewer(D d, [[maybe_unused]] const hn::TFromD<D>* from,
                                [[maybe_unused]] size_t count) {
  if constexpr (kMaxLanes<D> == 1) {
    return hn::Zero(d);
  } else {
    const hn::Half<D> half;
    const size_t whole = count & hn::Lanes(half);
    const auto rest = LoadFewer(half, from + whole, count - whole);
    return whole != 0 ? hn::Combine(d, rest, hn::LoadU(half, from))
                      : hn::Combine(d, hn::Zero(half), rest);
  }
}

template <class D>
HWY_INLINE void StoreFewer(D /*d*/, [[maybe_unused]] hn::Vec<D> v,
                           [[maybe_unused]] hn::TFromD<D>* to, [[maybe_unused]] size_t count) {
  if constexpr (kMaxLanes<D> != 1) {
    const hn::Half<D> half;
    const size_t whole = count & hn::Lanes(half);
    if (whole != 0) hn::StoreU(hn::LowerHalf(half, v), half, to);
    StoreFewer(half, whole != 0 ? UpperLanes(half, v) : hn::LowerHalf(half, v), to + whole,
               count - whole);
  }
}

template <class D, class Function>
HWY_INLINE hn::Vec<D> FromLanes(D d, const Function& lane_at, size_t first = 0) {
  if constexpr (kMaxLanes<D> == 1) {
    return hn::Set(d, lane_at(first));
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, FromLanes(half, lane_at, first + hn::Lanes(half)),
                       FromLanes(half, lane_at, first));
  }
}
#endif

template <class D>
HWY_INLINE hn::Vec<D> LoadSome(D d, const hn::TFromD<D>* from, size_t count) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::MaskedLoad(AccessMask(d, count), d, from);
#else
  if (count >= hn::Lanes(d)) return hn::LoadU(d, from);
#if HWY_TARGET == HWY_AVX2 && !HWY_IS_ASAN
  // Highway's narrower masked loads read whole vectors.
  if constexpr (sizeof(*from) >= 4 && sizeof(*from) * kMaxLanes<D> == 32)
    return hn::MaskedLoad(hn::FirstN(d, count), d, from);
#endif
  return LoadFewer(d, from, count);
#endif
}

template <class D>
HWY_INLINE void StoreSome(D d, hn::Vec<D> v, hn::TFromD<D>* to, size_t count) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // GCC 12 would store half of a wider vector by an extraction, which faults on masked-off lanes.
  hn::BlendedStore(InRegister(v), AccessMask(d, count), d, to);
#else
  if (count >= hn::Lanes(d)) return hn::StoreU(v, d, to);
  StoreFewer(d, v, to, count);
#endif
}

template <class D>
HWY_INLINE hn::Vec<D> LoadSome(D d, const hn::TFromD<D>* from, AllLanes /*all*/) {
  return hn::LoadU(d, from);
}

template <class D>
HWY_INLINE void StoreSome(D d, hn::Vec<D> v, hn::TFromD<D>* to, AllLanes /*all*/) {
  hn::StoreU(v, d, to);
}

// Lane i comes from from[offset_of(i)], if it is one of the first `count`.
template <class D, typename T, typename Offset>
HWY_INLINE hn::Vec<D> LoadLanes(D d, const T* from, size_t count, Offset offset_of) {
  if constexpr (sizeof(T) >= 4) {
    return FromLanes(d, [&](size_t lane) { return from[offset_of(HWY_MIN(lane, count - 1))]; });
  } else {  // Joining halves would take too much code.
    Bits<T> lanes[kMaxLanes<D>] = {};
    HWY_UNROLL(16)
    for (size_t lane = 0; lane < count; ++lane)
      lanes[lane] = static_cast<Bits<T>>(from[offset_of(lane)]);
    return ToValues<T>(d, hn::LoadU(BitsTag<T, D>(), lanes));
  }
}

// Fills kVectors of `to`, of which the first `count` elements come from `from`.
template <size_t kVectors, class D, typename T>
HWY_INLINE void CopyPadded(D d, const T* from, size_t count, T* to) {
  const BitsTag<T, D> tag;
  HWY_UNROLL(8)
  for (size_t i = 0; i < kVectors; ++i) {
    const size_t first = i * hn::Lanes(d);
    hn::StoreU(first < count ? LoadSome(tag, AsBits(from + first), Count(d, count - first))
                             : hn::Zero(tag),
               tag, AsBits(to + first));
  }
}

template <class D>
HWY_INLINE void StorePairs(D /*d*/, hn::Vec<D> first, hn::Vec<D> second, BF16* to) {
  const hn::RebindToUnsigned<D> du;
  const hn::Repartition<uint16_t, D> halves;
  const auto pairs =
      hn::OddEven(hn::BitCast(halves, second), hn::BitCast(halves, Encode<BF16>(du, first)));
  hn::StoreU(pairs, halves, reinterpret_cast<uint16_t*>(to));
}

}  // namespace memory

template <typename T>
HWY_INLINE Wide<T> Load(const T* from) {
  return Decode<T>(static_cast<uint32_t>(*from));
}

template <typename T>
HWY_INLINE void Store(Wide<T> value, T* to) {
  *to = static_cast<T>(Encode<T>(value));
}

template <class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> Load(D d, const T* from, Count count = {}) {
  return memory::ToValues<T>(
      d, memory::LoadSome(memory::BitsTag<T, D>(), memory::AsBits(from), count));
}

template <class D, typename T, typename Count = AllLanes>
HWY_INLINE void Store(D d, hn::Vec<D> values, T* to, Count count = {}) {
  memory::StoreSome(memory::BitsTag<T, D>(), memory::ToBits<T>(d, values), memory::AsBits(to),
                    count);
}

// A Load after which a signalling NaN may be a quiet one.
template <class D, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> LoadQuietly(D d, const F16* from, Count count = {}) {
  return DecodeF16Quietly(d,
                          memory::LoadSome(memory::BitsTag<F16, D>(), memory::AsBits(from), count));
}

template <class D, typename Count = AllLanes>
HWY_INLINE void StoreRounded(D d, hn::Vec<D> values, F16* to, Count count = {}) {
  if constexpr (narrow::kConvertsF16) {
    const memory::BitsTag<F16, D> tag;
    memory::StoreSome(tag, hn::BitCast(tag, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), values)),
                      memory::AsBits(to), count);
  } else {
    HWY_NAMESPACE::Store(d, Narrow<F16>(d, values), to, count);
  }
}

// Lane i comes from from[i * kSize + kMember]. The whole groups are read, and the C++ compiler
// shares that among the members.
template <size_t kMember, size_t kSize, class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> LoadMember(D d, const T* from, Count count = {}) {
  if constexpr (!std::is_same_v<Count, AllLanes>) {
    if (count >= hn::Lanes(d)) return LoadMember<kMember, kSize>(d, from);
    T padded[kSize * kMaxLanes<D>];
    memory::CopyPadded<kSize>(d, from, count * kSize, padded);
    return LoadMember<kMember, kSize>(d, padded);
  } else if constexpr (kEmulatesVectors) {
    return memory::LoadLanes(d, from, hn::Lanes(d),
                             [](size_t lane) { return lane * kSize + kMember; });
  } else if constexpr (std::is_same_v<T, BF16> && kSize == 2) {
    const hn::RebindToUnsigned<D> du;
    const auto pairs = hn::BitCast(
        du, hn::LoadU(hn::Repartition<uint16_t, D>(), reinterpret_cast<const uint16_t*>(from)));
    return kMember == 0 ? Decode<T>(d, pairs)
                        : hn::BitCast(d, hn::And(pairs, hn::Set(du, 0xffff0000)));
  } else if constexpr (std::is_integral_v<T> && groups::kFitsWords<kSize * sizeof(T), D>) {
    const auto words = groups::AsWords<kSize * sizeof(T)>(hn::RebindToUnsigned<D>(),
                                                          reinterpret_cast<const uint8_t*>(from));
    const auto at_top = hn::ShiftLeft<32 - 8 * sizeof(T) * (kMember + 1)>(words);
    return hn::BitCast(
        d, hn::ShiftRight<32 - 8 * sizeof(T)>(hn::BitCast(narrow::SignedLike<T, D>(), at_top)));
  } else {
    return memory::ToValues<T>(
        d, groups::Member<kMember, kSize>(memory::BitsTag<T, D>(), memory::AsBits(from)));
  }
}

// Lane i comes from from[i * kStride]. Load is qualified, or it could be Highway's aligned one.
template <int64_t kStride, class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> LoadStrided(D d, const T* from, Count count = {}) {
  [[maybe_unused]] const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  [[maybe_unused]] const bool is_whole = memory::Count(d, count) == hn::Lanes(d);
  if constexpr (kStride == -1) {
    if (is_whole) return hn::Reverse(d, HWY_NAMESPACE::Load(d, from - (lanes - 1)));
  }
  if constexpr (kStride > 1 && kStride <= 4 && !kEmulatesVectors && kMaxLanes<D> != 1 &&
                sizeof(hn::TFromD<D>) >= 4) {
    // Each of kStride loads gives the lanes that lie in it. The last ends at the last element.
    const hn::RebindToSigned<D> di;
    const auto span = (static_cast<int64_t>(memory::Count(d, count)) - 1) * kStride + 1;
    auto result = hn::Zero(d);
    HWY_UNROLL(4)
    for (int64_t part = 0; part < kStride; ++part) {
      if (part * lanes >= span) break;
      const int64_t start = span >= lanes ? HWY_MIN(part * lanes, span - lanes) : 0;
      const auto loaded = span >= lanes ? HWY_NAMESPACE::Load(d, from + start)
                                        : HWY_NAMESPACE::Load(d, from, static_cast<size_t>(span));
      const auto within = hn::And(Steps(di, -start, kStride),
                                  hn::Set(di, static_cast<hn::TFromD<decltype(di)>>(lanes - 1)));
      const auto picked = hn::TableLookupLanes(loaded, hn::IndicesFromVec(d, within));
      const auto earlier = static_cast<size_t>((part * lanes + kStride - 1) / kStride);
      result = part == 0 ? picked : hn::IfThenElse(hn::FirstN(d, earlier), result, picked);
    }
    return result;
  } else {
    return memory::LoadLanes(d, from, memory::Count(d, count),
                             [](size_t lane) { return static_cast<int64_t>(lane) * kStride; });
  }
}

// The same, with a stride that depends on the sizes.
template <class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> LoadSpaced(D d, const T* from, int64_t stride, Count count = {}) {
  return memory::LoadLanes(d, from, memory::Count(d, count),
                           [&](size_t lane) { return static_cast<int64_t>(lane) * stride; });
}

template <class D, typename T, typename Count = AllLanes>
HWY_INLINE void StoreSpaced(D d, hn::Vec<D> values, T* to, int64_t stride, Count count = {}) {
  hn::TFromD<memory::BitsTag<T, D>> lanes[kMaxLanes<D>];
  hn::StoreU(memory::ToBits<T>(d, values), memory::BitsTag<T, D>(), lanes);
  const size_t stored = memory::Count(d, count);
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < stored; ++lane)
    to[static_cast<int64_t>(lane) * stride] = static_cast<T>(lanes[lane]);
}

template <int64_t kStride, class D, typename T, typename Count = AllLanes>
HWY_INLINE void StoreStrided(D d, hn::Vec<D> values, T* to, Count count = {}) {
  StoreSpaced(d, values, to, kStride, count);
}

// Stores the first lane of each of 2, 3, 4, 6 or 8 vectors, then the second of each, and so on.
template <class D, typename T, typename Count, class... V>
HWY_INLINE void StoreInterleaved(D d, T* to, Count count, V... vectors) {
  constexpr int64_t kWays = sizeof...(V);
  if constexpr (std::is_same_v<T, BF16> && kWays == 2 && !kEmulatesVectors) {
    if (memory::Count(d, count) == hn::Lanes(d)) return memory::StorePairs(d, vectors..., to);
  } else if constexpr (!kEmulatesVectors) {
    if (memory::Count(d, count) == hn::Lanes(d)) {
      return groups::Store(memory::BitsTag<T, D>(), memory::AsBits(to),
                           memory::ToBits<T>(d, vectors)...);
    }
  }
  (StoreStrided<kWays>(d, vectors, to++, count), ...);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
