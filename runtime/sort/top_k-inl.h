// The largest keys of a row, without sorting it: a heap holds the best so far, and whole vectors
// are passed over if none of their keys beats the worst of those.
#if defined(HLO2CPP_RUNTIME_SORT_TOP_K_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_SORT_TOP_K_INL_H_
#undef HLO2CPP_RUNTIME_SORT_TOP_K_INL_H_
#else
#define HLO2CPP_RUNTIME_SORT_TOP_K_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/simd-inl.h"
#include "runtime/sort/sort_plan.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace top_k {

using sorting::Entry;

template <typename Key>
HWY_INLINE bool IsWorse(Entry<Key> a, Entry<Key> b) {
  if constexpr (sizeof(Key) == 4) {  // One comparison, and so no branch.
    return (uint64_t{a.key} << 32 | static_cast<uint32_t>(b.position)) <
           (uint64_t{b.key} << 32 | static_cast<uint32_t>(a.position));
  } else {
    return a.key < b.key || (a.key == b.key && a.position > b.position);
  }
}

// Puts `entry` at or below `hole` in a heap whose root is its worst entry.
template <typename Key>
void SiftDown(Entry<Key>* heap, size_t size, size_t hole, Entry<Key> entry) {
  for (size_t child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
    if (child + 1 < size) child += IsWorse(heap[child + 1], heap[child]) ? 1 : 0;
    if (!IsWorse(heap[child], entry)) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = entry;
}

template <typename Key>
void SelectInRow(size_t length, size_t k, const Key* keys, int32_t* best, Entry<Key>* heap) {
  for (size_t i = k; i-- > 0;) SiftDown(heap, k, i, {keys[i], static_cast<int32_t>(i)});
  const auto offer = [&](size_t i) HWY_ATTR {
    if (keys[i] > heap[0].key) SiftDown(heap, k, 0, {keys[i], static_cast<int32_t>(i)});
  };

  const hn::ScalableTag<Key> d;
  const size_t lanes = hn::Lanes(d);
  size_t i = k;
  for (; i + lanes <= length; i += lanes) {
    const auto candidates = hn::LoadU(d, keys + i);
    auto beats = hn::Lt(hn::Set(d, heap[0].key), candidates);
    while (HWY_UNLIKELY(!hn::AllFalse(d, beats))) {
      const auto lane = static_cast<size_t>(hn::FindFirstTrue(d, beats));
      offer(i + lane);
      beats = hn::AndNot(hn::FirstN(d, lane + 1), hn::Lt(hn::Set(d, heap[0].key), candidates));
    }
  }
  for (; i < length; ++i) offer(i);

  for (size_t size = k; size-- > 0;) {
    best[size] = heap[0].position;
    SiftDown(heap, size, 0, heap[size]);
  }
}

}  // namespace top_k

// Writes the positions of each row's k largest keys, the largest first, and of equal keys the
// earliest. Needs k <= length, and SortScratch(rows, TopKRowBytes<Key>(k)).
template <typename Key>
void TopK(const Workers& workers, size_t rows, size_t length, size_t k, const Key* keys,
          int32_t* best, std::byte* shared) {
  if (k == 0) return;
  sorting::ForEachRow(workers, rows, length, shared, [&](size_t row, std::byte* scratch) HWY_ATTR {
    top_k::SelectInRow(length, k, keys + row * length, best + row * k,
                       reinterpret_cast<sorting::Entry<Key>*>(scratch));
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_SORT_TOP_K_INL_H_
