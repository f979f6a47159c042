// Stable argsort of unsigned keys: by counting ranks in short rows, and by radix in long ones.
#if defined(HLO2CPP_RUNTIME_SORT_ARGSORT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_SORT_ARGSORT_INL_H_
#undef HLO2CPP_RUNTIME_SORT_ARGSORT_INL_H_
#else
#define HLO2CPP_RUNTIME_SORT_ARGSORT_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/arithmetic.h"
#include "runtime/simd-inl.h"
#include "runtime/sort/sort_plan.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace argsort {

using sorting::Entry;

// A key's rank is the number of keys that go before it. This is quadratic, but has no branch to
// mispredict and no table to clear.
template <typename Key>
void CountRanks(size_t length, const Key* keys, int32_t* order, std::byte* scratch) {
  using Signed = hwy::MakeSigned<Key>;  // Not every target compares unsigned lanes.
  const hn::CappedTag<Signed, 16> d;
  const size_t lanes = hn::Lanes(d);
  const size_t padded = RoundUp(length, lanes);
  Signed* values = reinterpret_cast<Signed*>(scratch);
  Signed* ranks = values + padded;
  for (size_t i = 0; i < padded; ++i) {
    values[i] = i < length ? static_cast<Signed>(keys[i] ^ hwy::SignMask<Key>()) : 0;
  }
  for (size_t first = 0; first < length; first += lanes) {
    const auto mine = hn::LoadU(d, values + first);
    const size_t end = HWY_MIN(first + lanes, length);
    // A true mask is -1. Each earlier key goes before unless it is larger.
    auto rank = hn::Set(d, static_cast<Signed>(first));
    for (size_t j = 0; j < first; ++j) {
      rank = hn::Add(rank, hn::VecFromMask(d, hn::Lt(mine, hn::Set(d, values[j]))));
    }
    const auto lane = LaneNumbers(d);
    for (size_t j = first; j < end; ++j) {
      const auto other = hn::Set(d, values[j]);
      const auto is_earlier = hn::Lt(hn::Set(d, static_cast<Signed>(j - first)), lane);
      const auto goes_before =
          hn::Or(hn::Lt(other, mine), hn::And(hn::Eq(other, mine), is_earlier));
      rank = hn::Sub(rank, hn::VecFromMask(d, goes_before));
    }
    for (size_t j = end; j < length; ++j) {
      rank = hn::Sub(rank, hn::VecFromMask(d, hn::Lt(hn::Set(d, values[j]), mine)));
    }
    hn::StoreU(rank, d, ranks + first);
  }
  for (size_t i = 0; i < length; ++i) order[ranks[i]] = static_cast<int32_t>(i);
}

// The bits in which some two keys differ.
template <typename Key>
Key VaryingBits(size_t length, const Key* keys) {
  const hn::CappedTag<Key, 16> d;
  const size_t lanes = hn::Lanes(d);
  auto differences = hn::Zero(d);
  size_t i = 0;
  for (; i + lanes <= length; i += lanes) {
    differences = hn::Or(differences, hn::Xor(hn::LoadU(d, keys + i), hn::Set(d, keys[0])));
  }
  Key by_lane[16];
  hn::StoreU(differences, d, by_lane);
  Key varying = 0;
  for (size_t lane = 0; lane < lanes; ++lane) varying |= by_lane[lane];
  for (; i < length; ++i) varying |= keys[i] ^ keys[0];
  return varying;
}

// Digits of one width that cover the varying bits, least significant first.
struct Digits {
  size_t count = 0;
  size_t values = 0;  // Of one digit.
  size_t shifts[8] = {};
};

inline Digits CoverBits(uint64_t varying, size_t width) {
  Digits digits;
  digits.values = size_t{1} << width;
  while (varying != 0) {
    const size_t shift = CountTrailingZeros(varying);
    digits.shifts[digits.count++] = shift;
    varying &= ~(uint64_t{digits.values - 1} << shift);
  }
  return digits;
}

// The fewest digits, and among those the narrowest.
inline Digits ChooseDigits(uint64_t varying, size_t length) {
  size_t width = sorting::MaxDigitBits(length);
  const size_t count = CoverBits(varying, width).count;
  while (width > 8 && CoverBits(varying, width - 1).count == count) --width;
  return CoverBits(varying, width);
}

// For each digit, where the keys with each of its values start once they are ordered by it.
template <typename Key>
void FindBuckets(size_t length, const Key* HWY_RESTRICT keys, const Digits digits,
                 uint32_t* HWY_RESTRICT starts) {
  std::memset(starts, 0, digits.count * digits.values * sizeof(uint32_t));
  const size_t mask = digits.values - 1;
  for (size_t i = 0; i < length; ++i) {
    const Key key = keys[i];
    HWY_UNROLL(8)
    for (size_t digit = 0; digit < sizeof(Key); ++digit) {
      if (digit == digits.count) break;
      ++starts[digit * digits.values + ((key >> digits.shifts[digit]) & mask)];
    }
  }
  for (size_t digit = 0; digit < digits.count; ++digit) {
    uint32_t* bucket = starts + digit * digits.values;
    uint32_t total = 0;
    for (size_t value = 0; value < digits.values; ++value) {
      const uint32_t count = bucket[value];
      bucket[value] = total;
      total += count;
    }
  }
}

// The first pass reads bare keys, and the last writes bare positions.
template <typename Key>
HWY_INLINE Entry<Key> Read(const Key* keys, size_t i) {
  return {keys[i], static_cast<int32_t>(i)};
}
template <typename Key>
HWY_INLINE Entry<Key> Read(const Entry<Key>* entries, size_t i) {
  return entries[i];
}
template <typename Key>
HWY_INLINE void Write(Entry<Key> entry, Entry<Key>* place) {
  std::memcpy(place, &entry, sizeof(entry));
}
template <typename Key>
HWY_INLINE void Write(Entry<Key> entry, int32_t* place) {
  *place = entry.position;
}

template <typename From, typename To>
void Distribute(size_t length, const From* HWY_RESTRICT from, const Digits& digits, size_t digit,
                uint32_t* HWY_RESTRICT starts, To* HWY_RESTRICT to) {
  const size_t shift = digits.shifts[digit];
  const size_t mask = digits.values - 1;
  uint32_t* next = starts + digit * digits.values;
  HWY_UNROLL(4)
  for (size_t i = 0; i < length; ++i) {
    const auto entry = Read(from, i);
    Write(entry, to + next[(entry.key >> shift) & mask]++);
  }
}

template <typename Key>
void SortByRadix(size_t length, const Key* keys, int32_t* order, std::byte* scratch) {
  // Equal keys still take one pass, which leaves them in order.
  const Key varying = VaryingBits(length, keys);
  const Digits digits = ChooseDigits(varying != 0 ? varying : 1, length);
  Entry<Key>* from = reinterpret_cast<Entry<Key>*>(scratch);
  Entry<Key>* to = from + length;
  uint32_t* starts = reinterpret_cast<uint32_t*>(to + length);
  FindBuckets(length, keys, digits, starts);

  const size_t last = digits.count - 1;
  if (last == 0) return Distribute(length, keys, digits, 0, starts, order);
  Distribute(length, keys, digits, 0, starts, from);
  for (size_t digit = 1; digit < last; ++digit) {
    Distribute(length, from, digits, digit, starts, to);
    Entry<Key>* const filled = to;
    to = from;
    from = filled;
  }
  Distribute(length, from, digits, last, starts, order);
}

}  // namespace argsort

// Writes the positions of each row's keys in ascending order of key, equal keys in their own order.
// Needs SortScratch(rows, ArgSortRowBytes<Key>(length)).
template <typename Key>
void ArgSort(const Workers& workers, size_t rows, size_t length, const Key* keys, int32_t* order,
             std::byte* shared) {
  const size_t longest_counted = 24 + 8 * hn::Lanes(hn::CappedTag<Key, 16>());
  const auto sort =
      length <= longest_counted ? argsort::CountRanks<Key> : argsort::SortByRadix<Key>;
  sorting::ForEachRow(workers, rows, length, shared, [&](size_t row, std::byte* scratch) HWY_ATTR {
    sort(length, keys + row * length, order + row * length, scratch);
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_SORT_ARGSORT_INL_H_
