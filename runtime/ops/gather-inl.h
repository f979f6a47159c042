// Loads in which each lane has an offset of its own. A `count` is as in memory-inl.h.
#if defined(HLO2CPP_RUNTIME_OPS_GATHER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_GATHER_INL_H_
#undef HLO2CPP_RUNTIME_OPS_GATHER_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_GATHER_INL_H_
#endif

#include "runtime/ops/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace memory {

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

}  // namespace memory

// Lane i comes from from[offsets[i]]. Highway allows no negative offset.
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

// The same from a table of kSize elements. If a few vectors hold it, shuffles pick from them.
template <size_t kSize, class D, typename T, typename Count = AllLanes>
HWY_INLINE hn::Vec<D> GatherFromTable(D d, const T* table, hn::Vec<hn::Rebind<int32_t, D>> offsets,
                                      Count count = {}) {
  constexpr size_t kLanes = kMaxLanes<D>;
  if constexpr (sizeof(T) != 4 || !memory::kCanGather<D> || HWY_HAVE_SCALABLE ||
                2 * kSize > kLanes * kLanes) {
    return Gather(d, table, offsets, count);
  } else {
    const hn::Rebind<int32_t, D> di;
    const auto within = hn::IndicesFromVec(d, hn::And(offsets, hn::Set(di, kLanes - 1)));
    auto found = hn::Zero(d);
    HWY_UNROLL(8)
    for (size_t first = 0; first < kSize; first += kLanes) {
      const auto part = kSize - first < kLanes ? memory::LoadSome(d, table + first, kSize - first)
                                               : hn::LoadU(d, table + first);
      const auto is_earlier =
          hn::RebindMask(d, hn::Lt(offsets, hn::Set(di, static_cast<int32_t>(first))));
      found = first == 0 ? hn::TableLookupLanes(part, within)
                         : hn::IfThenElse(is_earlier, found, hn::TableLookupLanes(part, within));
    }
    return found;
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

// Lane i is table[indices[i]], where there are kSize bytes. A shuffle picks among 16 of them.
template <size_t kSize, class D, typename T>
HWY_INLINE hn::Vec<D> LookUp(D d, const T* table, hn::Vec<hn::RebindToUnsigned<D>> indices) {
  const hn::RebindToUnsigned<D> du;
  if constexpr (kMaxLanes<D> < 16 || kSize < 16 || kEmulatesVectors || HWY_HAVE_SCALABLE) {
    return PerLane(d, du, indices, indices,
                   [&](size_t index, size_t) { return table[HWY_MIN(index, kSize - 1)]; });
  } else {
    auto found = hn::Zero(du);
    HWY_UNROLL(16)
    for (size_t next = 0; next < kSize; next += 16) {
      const size_t first = HWY_MIN(next, kSize - 16);
      // The first bit of an index makes a shuffle give 0, and this sets it for all but 16.
      const auto within = hn::SaturatedAdd(
          hn::Sub(indices, hn::Set(du, static_cast<uint8_t>(first))), hn::Set(du, 0x70));
      const auto part = hn::LoadDup128(du, reinterpret_cast<const uint8_t*>(table) + first);
#if HWY_ARCH_X86
      found = hn::Or(found, hn::TableLookupBytesOr0(part, within));
#else
      found = hn::Or(found, hn::TableLookupBytesOr0(part, hn::And(within, hn::Set(du, 0x8f))));
#endif
    }
    return hn::BitCast(d, found);
  }
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_GATHER_INL_H_
