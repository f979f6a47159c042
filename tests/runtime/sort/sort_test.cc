// Compares the sorting routines with std::stable_sort, on every target.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/sort/sort_plan.h"
#include "tests/runtime/backwards_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/sort/sort_test.cc"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#include "hwy/foreach_target.h"  // Before any per-target header.
#include "hwy/highway.h"
#include "runtime/sort/argsort-inl.h"
#include "runtime/sort/merge_argsort-inl.h"
#include "runtime/sort/top_k-inl.h"

namespace hlo2cpp::runtime::HWY_NAMESPACE {

auto Routines() {
  return std::make_tuple(ArgSort<uint32_t>, ArgSort<uint64_t>, TopK<uint32_t>, TopK<uint64_t>);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE

#if HWY_ONCE
namespace hlo2cpp::runtime {
namespace {

HWY_EXPORT(Routines);

using Positions = std::vector<int32_t>;

template <typename Key>
using ArgSortFunction = decltype(&HWY_STATIC_DISPATCH(ArgSort) < Key >);
template <typename Key>
using TopKFunction = decltype(&HWY_STATIC_DISPATCH(TopK) < Key >);

template <typename Function, typename Body>
void ForEachTarget(const Body& body) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body(std::get<Function>(HWY_DYNAMIC_DISPATCH(Routines)()));
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Calls routine(workers, positions, shared) with two workers that take the tasks last to first, and
// checks that it stays within its scratch memory.
template <typename Routine>
Positions Find(size_t count, ScratchBytes bytes, const Routine& routine) {
  constexpr std::byte kJunk{0xA5};
  const size_t stride = (bytes.shared + bytes.per_worker) / 64 * 64 + 128;
  std::vector<std::byte> memory(3 * stride, kJunk);
  Positions positions(count, -1);
  routine(Workers(RunBackwards, nullptr, 2, &memory[stride], stride), positions.data(),
          memory.data());
  for (size_t block = 0; block < 3; ++block) {
    const std::byte* start = &memory[block * stride];
    EXPECT_TRUE(std::all_of(start + (block == 0 ? bytes.shared : bytes.per_worker), start + stride,
                            [&](std::byte byte) { return byte == kJunk; }));
  }
  return positions;
}

template <typename Key>
std::vector<Key> RandomKeys(size_t count, uint64_t mask) {
  std::mt19937_64 random(count);
  std::vector<Key> keys(count);
  for (Key& key : keys) key = static_cast<Key>(random() | ~mask);
  return keys;
}

template <typename Key>
Positions FirstInOrder(const std::vector<Key>& keys, size_t length, size_t k, bool descending) {
  Positions all;
  for (size_t first = 0; first < keys.size(); first += length) {
    Positions row(length);
    std::iota(row.begin(), row.end(), 0);
    std::stable_sort(row.begin(), row.end(), [&](int32_t i, int32_t j) {
      return descending ? keys[first + j] < keys[first + i] : keys[first + i] < keys[first + j];
    });
    all.insert(all.end(), row.begin(), row.begin() + static_cast<int64_t>(k));
  }
  return all;
}

// The bits that vary: all, none, so few that most keys tie, a narrow type's, and scattered ones.
constexpr uint64_t kMasks[] = {~uint64_t{0}, 0, 0x7, 0xFFFF, 0x8000'0100'8010'0201};

template <typename Key>
void ExpectArgSortIsStable(size_t rows, size_t length) {
  for (const uint64_t mask : kMasks) {
    const std::vector<Key> keys = RandomKeys<Key>(rows * length, mask);
    const Positions want = FirstInOrder(keys, length, length, /*descending=*/false);
    ForEachTarget<ArgSortFunction<Key>>([&](auto sort) {
      const Positions got = Find(want.size(), SortScratch(rows, ArgSortRowBytes<Key>(length)),
                                 [&](const Workers& workers, int32_t* order, std::byte* shared) {
                                   sort(workers, rows, length, keys.data(), order, shared);
                                 });
      EXPECT_TRUE(got == want) << rows << " by " << length << ", mask " << mask;
    });
  }
}

template <typename Key>
void ExpectTopKIsFound(const std::vector<Key>& keys, size_t rows, size_t k) {
  const size_t length = keys.size() / rows;
  const Positions want = FirstInOrder(keys, length, k, /*descending=*/true);
  ForEachTarget<TopKFunction<Key>>([&](auto top_k) {
    const Positions got = Find(want.size(), SortScratch(rows, TopKRowBytes<Key>(k)),
                               [&](const Workers& workers, int32_t* best, std::byte* shared) {
                                 top_k(workers, rows, length, k, keys.data(), best, shared);
                               });
    EXPECT_TRUE(got == want) << k << " of " << length;
  });
}

template <typename Less>
Positions MergeSorted(size_t rows, size_t length, const Less& less) {
  return Find(rows * length, SortScratch(rows, MergeArgSortRowBytes(length)),
              [&](const Workers& workers, int32_t* order, std::byte* shared) {
                HWY_STATIC_DISPATCH(MergeArgSort)(workers, rows, length, less, order, shared);
              });
}

TEST(ArgSort, RowsOfEveryLengthAreSortedStably) {
  for (const size_t length : {0, 1, 2, 7, 16, 17, 33, 87, 152, 153, 1001, 2047, 2048, 9001}) {
    ExpectArgSortIsStable<uint32_t>(1, length);
    ExpectArgSortIsStable<uint64_t>(1, length);
  }
}

TEST(ArgSort, WorkersShareRows) {
  ExpectArgSortIsStable<uint32_t>(2001, 13);
  ExpectArgSortIsStable<uint64_t>(7, 3001);
}

TEST(TopK, TiesGoToTheLowerPosition) {
  for (const uint64_t mask : kMasks) {
    for (const size_t k : {0, 1, 2, 9, 37}) {
      ExpectTopKIsFound(RandomKeys<uint32_t>(37, mask), 1, k);
      ExpectTopKIsFound(RandomKeys<uint32_t>(size_t{11} * 1003, mask), 11, k);
      ExpectTopKIsFound(RandomKeys<uint64_t>(size_t{3} * 517, mask), 3, k);
    }
  }
}

TEST(TopK, EveryKeyMayBeatAllBeforeIt) {
  std::vector<uint32_t> keys(301);
  std::iota(keys.begin(), keys.end(), 0x7FFFFF80U);
  ExpectTopKIsFound(keys, 1, 5);
}

TEST(MergeArgSort, FollowsTheComparatorStably) {
  for (const size_t rows : {1, 19}) {
    for (const size_t length : {1, 3, 4, 5, 9, 31, 64, 1001}) {
      const auto keys = RandomKeys<uint32_t>(rows * length, 0x1F);
      EXPECT_EQ(MergeSorted(rows, length, [&](size_t i, size_t j) { return keys[i] > keys[j]; }),
                FirstInOrder(keys, length, length, /*descending=*/true));
    }
  }
}

TEST(MergeArgSort, AComparatorThatIsNoOrderStillGivesAPermutation) {
  Positions got = MergeSorted(1, 101, [](size_t i, size_t j) { return (i * 7 + j) % 3 != 0; });
  std::sort(got.begin(), got.end());
  Positions want(101);
  std::iota(want.begin(), want.end(), 0);
  EXPECT_EQ(got, want);
}

}  // namespace
}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
