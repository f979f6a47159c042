#include "runtime/overlap_check.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <random>
#include <vector>

namespace hlo2cpp::runtime {
namespace {

struct Info {
  size_t bytes;
  int alias = -1;
};

TEST(OverlapCheck, AgreesWithComparingTheBytesOfEveryPair) {
  // Three arguments, three results, two weights and the instance.
  const Info arrays[] = {{4}, {0}, {9}, {4, 0}, {0}, {3}, {6}, {1}, {5}};
  const auto is_written = [](size_t i) { return (i >= 3 && i < 6) || i == 8; };
  char memory[80];
  std::mt19937 random(1);
  const auto anywhere = [&] { return memory + random() % 70; };
  int refused = 0;
  for (int instance = 0; instance < 200; ++instance) {
    void* at[9] = {};
    at[8] = memory + 75 * (instance % 2);
    at[6] = memory + 5 + random() % 60;
    at[7] = memory + 5 + random() % 60;
    OverlapCheck<3, 3, 2> check(arrays + 6, at + 6, {at[8], 5});
    for (int run = 0; run < 100; ++run) {
      std::generate_n(at, 6, anywhere);
      if (run % 3 == 0) at[3] = at[0];
      bool expected = false;
      for (size_t i = 0; i < 9; ++i) {
        for (size_t j = 0; j < 9; ++j) {
          if (i == j || !is_written(i) || (i == 3 && j == 0 && at[3] == at[0])) continue;
          for (size_t byte = 0; byte < arrays[i].bytes; ++byte) {
            const ptrdiff_t within = static_cast<char*>(at[i]) + byte - static_cast<char*>(at[j]);
            expected |= static_cast<size_t>(within) < arrays[j].bytes;
          }
        }
      }
      const Overlap found = check.Find(arrays, at, at + 3);
      ASSERT_EQ(found.exists(), expected);
      // The check numbers the instance before the weights.
      const auto range = [&](size_t buffer) {
        const size_t i = buffer < 6 ? buffer : buffer == 6 ? 8 : buffer - 1;
        return AddressRange(at[i], arrays[i].bytes);
      };
      ASSERT_TRUE(!expected || range(found.first).Overlaps(range(found.second)));
      refused += expected ? 1 : 0;
    }
  }
  EXPECT_GT(refused, 2000);
  EXPECT_LT(refused, 18000);
}

TEST(OverlapCheck, FindsOneByteAmongThousandsOfBuffersThatTouch) {
  constexpr size_t kHalf = 5000;
  const std::vector<Info> arrays(2 * kHalf, {2});
  std::vector<char> memory(4 * kHalf + 2);
  std::vector<void*> at;
  for (size_t i = 0; i < 2 * kHalf; ++i) at.push_back(&memory[2 * i]);
  using Check = OverlapCheck<kHalf, kHalf, 0>;
  static_assert(sizeof(Check) <= kOverlapCheckBytesPerRange * (2 * kHalf + 1));
  const auto check =
      std::make_unique<Check>(arrays.data(), nullptr, AddressRange(&memory[4 * kHalf], 2));
  std::mt19937 random(2);
  for (int round = 0; round < 10; ++round) {
    std::shuffle(at.begin(), at.end(), random);
    EXPECT_FALSE(check->Find(arrays.data(), at.data(), &at[kHalf]).exists());
    std::vector<void*> shifted = at;
    shifted.back() = static_cast<char*>(shifted.back()) + 1;
    EXPECT_TRUE(check->Find(arrays.data(), shifted.data(), &shifted[kHalf]).exists());
  }
}

}  // namespace
}  // namespace hlo2cpp::runtime
