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

template <class D>
HWY_INLINE hn::Vec<D> LoadSome(D d, const hn::TFromD<D>* from, size_t count) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::MaskedLoad(AccessMask(d, count), d, from);
#else
  if (count >= hn::Lanes(d)) return hn::LoadU(d, from);
#if HWY_TARGET == HWY_AVX2 && !HWY_IS_ASAN
  // Highway's narrower masked loads read whole vectors.
  if constexpr (sizeof(*from) >= 4 && sizeof(*from) * hn::MaxLanes(D()) == 32)
    return hn::MaskedLoad(hn::FirstN(d, count), d, from);
#endif
  hn::TFromD<D> lanes[hn::MaxLanes(D())] = {};
  for (size_t lane = 0; lane < count; ++lane) std::memcpy(lanes + lane, from + lane, sizeof(*from));
  return hn::LoadU(d, lanes);
#endif
}

template <class D>
HWY_INLINE void StoreSome(D d, hn::Vec<D> v, hn::TFromD<D>* to, size_t count) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  hn::BlendedStore(v, AccessMask(d, count), d, to);
#else
  if (count >= hn::Lanes(d)) return hn::StoreU(v, d, to);
  hn::TFromD<D> lanes[hn::MaxLanes(D())];
  hn::StoreU(v, d, lanes);
  for (size_t lane = 0; lane < count; ++lane) std::memcpy(to + lane, lanes + lane, sizeof(*to));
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

// Lane i comes from from[offset_of(i)].
template <class D, typename T, typename Offset>
HWY_INLINE hn::Vec<D> LoadLanes(D d, const T* from, size_t count, Offset offset_of) {
  const BitsTag<T, D> bits_tag;
  hn::TFromD<BitsTag<T, D>> lanes[hn::MaxLanes(D())] = {};
  for (size_t lane = 0; lane < count; ++lane)
    lanes[lane] = static_cast<Bits<T>>(from[offset_of(lane)]);
  return ToValues<T>(d, hn::LoadU(bits_tag, lanes));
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
  if constexpr (sizeof(T) >= 4 && !kEmulatesVectors) {
    if constexpr (!std::is_same_v<Count, AllLanes>)
      offsets = hn::IfThenElseZero(hn::FirstN(di, count), offsets);
    if constexpr (sizeof(T) == 4) {
      return hn::GatherIndex(d, from, offsets);
    } else {
      return hn::GatherIndex(d, from, hn::PromoteTo(hn::RebindToSigned<D>(), offsets));
    }
  } else {
    int32_t lanes[hn::MaxLanes(D())];
    hn::StoreU(offsets, di, lanes);
    return memory::LoadLanes(d, from, memory::Count(d, count),
                             [&](size_t lane) { return lanes[lane]; });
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
  if constexpr (kStride > 1 && kStride <= 4 && !kEmulatesVectors && hn::MaxLanes(D()) > 1) {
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
  } else if constexpr (sizeof(T) >= 4 && !kEmulatesVectors) {
    return Gather(d, from, Steps(hn::Rebind<int32_t, D>(), 0, kStride), count);
  } else {
    return memory::LoadLanes(d, from, memory::Count(d, count),
                             [](size_t lane) { return static_cast<int64_t>(lane) * kStride; });
  }
}

template <int64_t kStride, class D, typename T, typename Count = AllLanes>
HWY_INLINE void StoreStrided(D d, hn::Vec<D> values, T* to, Count count = {}) {
  hn::TFromD<memory::BitsTag<T, D>> lanes[hn::MaxLanes(D())];
  hn::StoreU(memory::ToBits<T>(d, values), memory::BitsTag<T, D>(), lanes);
  for (size_t lane = 0; lane < memory::Count(d, count); ++lane)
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
  (StoreStrided<kWays>(d, vectors, to++, count), ...);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_MEMORY_INL_H_
