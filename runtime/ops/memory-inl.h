// Loads and stores of every element type. A `count` is how many lanes take part, at least one; no
// byte beyond theirs is touched.
#if defined(HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
#undef HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
#endif

#include "runtime/ops/narrow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

struct AllLanes {};

namespace memory {

// What a T is moved as, and the lanes that hold that once it is loaded.
template <typename T>
using Bits = std::conditional_t<(sizeof(T) >= 4), T, typename narrow::Format<T>::Bits>;
template <typename T, class D>
using BitsTag = hn::Rebind<std::conditional_t<(sizeof(T) >= 4), T, uint32_t>, D>;

template <class D>
HWY_INLINE size_t Count(D d, AllLanes /*all*/) {
  return hn::Lanes(d);
}

template <class D>
HWY_INLINE size_t Count(D d, size_t count) {
  return HWY_MIN(count, hn::Lanes(d));
}

template <typename T, class D>
HWY_INLINE hn::Vec<D> ToValues([[maybe_unused]] D d, hn::Vec<BitsTag<T, D>> bits) {
  if constexpr (sizeof(T) >= 4) {
    return bits;
  } else {
    return Decode<T>(d, bits);
  }
}

template <typename T, class D>
HWY_INLINE hn::Vec<BitsTag<T, D>> ToBits(D /*d*/, hn::Vec<D> values) {
  if constexpr (sizeof(T) >= 4) {
    return values;
  } else {
    return Encode<T>(BitsTag<T, D>(), values);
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
    StoreFewer(half, whole != 0 ? hn::UpperHalf(half, v) : hn::LowerHalf(half, v), to + whole,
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

// Lane i comes from from[offset_of(i)]. The lanes past `count` repeat the last.
template <class D, typename T, typename Offset>
HWY_INLINE hn::Vec<D> LoadLanes(D d, const T* from, size_t count, Offset offset_of) {
  return ToValues<T>(d, FromLanes(BitsTag<T, D>(), [&](size_t lane) {
                       return static_cast<Bits<T>>(from[offset_of(HWY_MIN(lane, count - 1))]);
                     }));
}

// On x86, Highway's gather of part of a register also follows the junk in the rest of it.
template <class D>
constexpr bool kCanGather = !kEmulatesVectors && kMaxLanes<D> * sizeof(hn::TFromD<D>) >= 16;

template <class DU>
HWY_INLINE hn::Vec<DU> WordsAt(DU du, const uint8_t* bytes,
                               hn::Vec<hn::Rebind<int32_t, DU>> offsets) {
  if constexpr (kCanGather<DU>) {
    return hn::GatherOffset(du, reinterpret_cast<const uint32_t*>(bytes), offsets);
  } else {
    int32_t lanes[kMaxLanes<DU>];
    hn::StoreU(offsets, hn::Rebind<int32_t, DU>(), lanes);
    return FromLanes(du, [&](size_t lane) {
      uint32_t word;
      std::memcpy(&word, bytes + lanes[lane], sizeof(word));
      return word;
    });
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
  using Bits = memory::Bits<T>;
  const auto bits =
      memory::LoadSome(hn::Rebind<Bits, D>(), reinterpret_cast<const Bits*>(from), count);
  if constexpr (sizeof(T) >= 4) {
    return bits;
  } else {
    return Decode<T>(d, hn::PromoteTo(hn::RebindToUnsigned<D>(), bits));
  }
}

template <class D, typename T, typename Count = AllLanes>
HWY_INLINE void Store(D d, hn::Vec<D> values, T* to, Count count = {}) {
  using Bits = memory::Bits<T>;
  const hn::Rebind<Bits, D> bits_tag;
  if constexpr (sizeof(T) >= 4) {
    memory::StoreSome(d, values, to, count);
  } else {
    memory::StoreSome(bits_tag, hn::TruncateTo(bits_tag, memory::ToBits<T>(d, values)),
                      reinterpret_cast<Bits*>(to), count);
  }
}

// Lane i comes from from[offsets[i]].
template <class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> Gather(D d, const T* from, hn::Vec<hn::Rebind<int32_t, D>> offsets,
                             Count count = {}) {
  const hn::Rebind<int32_t, D> di;
  if constexpr (sizeof(T) >= 4 && memory::kCanGather<D>) {
    if constexpr (!std::is_same_v<Count, AllLanes>)
      offsets = hn::IfThenElseZero(hn::FirstN(di, count), offsets);
    if constexpr (sizeof(T) == 4) {
      return hn::GatherIndex(d, from, offsets);
    } else {
      return hn::GatherIndex(d, from, hn::PromoteTo(hn::RebindToSigned<D>(), offsets));
    }
  } else {
    int32_t lanes[kMaxLanes<D>];
    hn::StoreU(offsets, di, lanes);
    return memory::LoadLanes(d, from, memory::Count(d, count),
                             [&](size_t lane) { return lanes[lane]; });
  }
}

// Lane i holds from[offsets[i]] and the narrow elements after it, up to the last of the kSize that
// there are. Those fill at least 32 bits.
template <size_t kSize, class DU, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<DU> GatherWords(DU du, const T* from, hn::Vec<hn::Rebind<int32_t, DU>> offsets,
                                   Count count = {}) {
  const hn::Rebind<int32_t, DU> di;
  if constexpr (!std::is_same_v<Count, AllLanes>)
    offsets = hn::IfThenElseZero(hn::FirstN(di, count), offsets);
  const auto wanted = hn::ShiftLeft<sizeof(T) / 2>(offsets);
  const auto starts = hn::Min(wanted, hn::Set(di, kSize * sizeof(T) - 4));
  return Shr(du, memory::WordsAt(du, reinterpret_cast<const uint8_t*>(from), starts),
             hn::BitCast(du, hn::ShiftLeft<3>(hn::Sub(wanted, starts))));
}

// Lane i comes from groups[i * kSize + kMember]. The whole groups are read, and the C++ compiler
// shares that among the members.
template <size_t kMember, size_t kSize, class D, typename T>
HWY_INLINE hn::Vec<D> LoadMember(D d, const T* groups) {
  if constexpr (kEmulatesVectors) {
    return memory::LoadLanes(d, groups, hn::Lanes(d),
                             [](size_t lane) { return lane * kSize + kMember; });
  } else if constexpr (std::is_same_v<T, BF16>) {
    const hn::RebindToUnsigned<D> du;
    const auto pairs = hn::BitCast(
        du, hn::LoadU(hn::Repartition<uint16_t, D>(), reinterpret_cast<const uint16_t*>(groups)));
    return kMember == 0 ? Decode<T>(d, pairs)
                        : hn::BitCast(d, hn::And(pairs, hn::Set(du, 0xffff0000)));
  } else {
    hn::Vec<D> first;
    hn::Vec<D> second;
    auto third = hn::Zero(d);
    auto fourth = hn::Zero(d);
    if constexpr (kSize == 2) hn::LoadInterleaved2(d, groups, first, second);
    if constexpr (kSize == 3) hn::LoadInterleaved3(d, groups, first, second, third);
    if constexpr (kSize == 4) hn::LoadInterleaved4(d, groups, first, second, third, fourth);
    return kMember == 0 ? first : kMember == 1 ? second : kMember == 2 ? third : fourth;
  }
}

// Lane i comes from from[i * kStride]. Load is qualified, or it could be Highway's aligned one.
template <int64_t kStride, class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> LoadStrided(D d, const T* from, Count count = {}) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const bool is_whole = memory::Count(d, count) == hn::Lanes(d);
  if constexpr (kStride == -1) {
    if (is_whole) return hn::Reverse(d, HWY_NAMESPACE::Load(d, from - (lanes - 1)));
  }
  if constexpr (kStride > 1 && kStride <= 4 && !kEmulatesVectors && kMaxLanes<D> != 1) {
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

template <int64_t kStride, class D, typename T, typename Count = AllLanes>
HWY_INLINE void StoreStrided(D d, hn::Vec<D> values, T* to, Count count = {}) {
  hn::TFromD<memory::BitsTag<T, D>> lanes[kMaxLanes<D>];
  hn::StoreU(memory::ToBits<T>(d, values), memory::BitsTag<T, D>(), lanes);
  const size_t stored = memory::Count(d, count);
  HWY_UNROLL(16)
  for (size_t lane = 0; lane < stored; ++lane)
    to[static_cast<int64_t>(lane) * kStride] = static_cast<T>(lanes[lane]);
}

// Stores the first lane of each of two to four vectors, then the second of each, and so on.
template <class D, typename T, typename Count, class... V>
HWY_INLINE void StoreInterleaved(D d, T* to, Count count, V... vectors) {
  constexpr int64_t kWays = sizeof...(V);
  if constexpr (sizeof(T) >= 4 && !kEmulatesVectors) {
    if (memory::Count(d, count) == hn::Lanes(d)) {
      if constexpr (kWays == 2) hn::StoreInterleaved2(vectors..., d, to);
      if constexpr (kWays == 3) hn::StoreInterleaved3(vectors..., d, to);
      if constexpr (kWays == 4) hn::StoreInterleaved4(vectors..., d, to);
      return;
    }
  }
  if constexpr (std::is_same_v<T, BF16> && kWays == 2 && !kEmulatesVectors) {
    if (memory::Count(d, count) == hn::Lanes(d)) return memory::StorePairs(d, vectors..., to);
  }
  (StoreStrided<kWays>(d, vectors, to++, count), ...);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
