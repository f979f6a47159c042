// Stable argsort by any comparator. It is per target only so that the comparator can be inlined.
#if defined(HLO2CPP_RUNTIME_SORT_MERGE_ARGSORT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_SORT_MERGE_ARGSORT_INL_H_
#undef HLO2CPP_RUNTIME_SORT_MERGE_ARGSORT_INL_H_
#else
#define HLO2CPP_RUNTIME_SORT_MERGE_ARGSORT_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/simd-inl.h"
#include "runtime/sort/sort_plan.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace merge_argsort {

constexpr size_t kRunLength = 4;

// Fills `order` with the positions from `begin` to `end`, sorted by insertion.
template <typename Less>
void SortRun(size_t begin, size_t end, const Less& less, int32_t* order) {
  for (size_t next = begin; next < end; ++next) {
    const auto position = static_cast<int32_t>(next);
    size_t hole = next;
    for (; hole > begin && less(position, order[hole - 1]); --hole) order[hole] = order[hole - 1];
    order[hole] = position;
  }
}

template <typename Less>
void Merge(const int32_t* left, const int32_t* middle, const int32_t* end, const Less& less,
           int32_t* out) {
  const int32_t* right = middle;
  while (left < middle && right < end) {
    const bool takes_right = less(*right, *left);
    *out++ = takes_right ? *right : *left;
    right += takes_right ? 1 : 0;
    left += takes_right ? 0 : 1;
  }
  while (left < middle) *out++ = *left++;
  while (right < end) *out++ = *right++;
}

template <typename Less>
void SortRow(size_t length, const Less& less, int32_t* order, int32_t* spare) {
  for (size_t begin = 0; begin < length; begin += kRunLength) {
    SortRun(begin, HWY_MIN(begin + kRunLength, length), less, order);
  }
  int32_t* from = order;
  for (size_t run = kRunLength; run < length; run *= 2) {
    int32_t* to = from == order ? spare : order;
    for (size_t begin = 0; begin < length; begin += 2 * run) {
      Merge(from + begin, from + HWY_MIN(begin + run, length),
            from + HWY_MIN(begin + 2 * run, length), less, to + begin);
    }
    from = to;
  }
  if (from != order) std::memcpy(order, from, length * sizeof(int32_t));
}

}  // namespace merge_argsort

// Writes each row's positions in the order of less(i, j), where i and j count from the start of the
// whole array. Even if `less` is no ordering, each row gets a permutation.
// Needs SortScratch(rows, MergeArgSortRowBytes(length)).
template <typename Less>
void MergeArgSort(const Workers& workers, size_t rows, size_t length, const Less& less,
                  int32_t* order, std::byte* shared) {
  sorting::ForEachRow(workers, rows, length, shared, [&](size_t row, std::byte* scratch) HWY_ATTR {
    const size_t first = row * length;
    const auto less_in_row = [&](int32_t i, int32_t j) HWY_ATTR {
      return less(first + static_cast<size_t>(i), first + static_cast<size_t>(j));
    };
    merge_argsort::SortRow(length, less_in_row, order + first, reinterpret_cast<int32_t*>(scratch));
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_SORT_MERGE_ARGSORT_INL_H_
