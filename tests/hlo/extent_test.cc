#include "compiler/hlo/graph/extent.h"

#include <algorithm>
#include <functional>
#include <random>

#include "gmock/gmock.h"

namespace hlo2cpp {
namespace {

const Extent kN = Extent::Variable("n", 1, 23);
const Extent kM = Extent::Variable("m", 2, 9);

TEST(Extent, EqualValuesHaveOneForm) {
  EXPECT_EQ((kN + 1) * (kN - 1), kN * kN - 1);
  EXPECT_EQ(kN * kM - kM * kN, 0);
  EXPECT_EQ(FloorDiv(kN - 3, 2) + 1, FloorDiv(kN - 1, 2));
  EXPECT_EQ(FloorDiv(FloorDiv(kN + 1, 2) + 1, 2), FloorDiv(kN + 3, 4));
  EXPECT_EQ(FloorDiv(4 * kN + 2, 8), FloorDiv(kN, 2));
  EXPECT_EQ(FloorDiv(kN * kM - 1, kM), kN - 1);
  EXPECT_EQ(Mod(2 * kN + 1, 2), 1);
  EXPECT_EQ(FloorDiv(Mod(19, 4 * kN + 4), 4 * kN + 4), 0);
  EXPECT_EQ(Max(kN, kM), Max(kM, kN));
  EXPECT_EQ(Min(kN, kM) + Max(kN, kM), kN + kM);
  EXPECT_EQ(Max(kN - 1, 0), kN - 1);
  EXPECT_EQ(CeilDiv(kN, 23), 1);
}

TEST(Extent, DividesPolynomialsOnlyIfNothingIsLeft) {
  EXPECT_EQ(ExactQuotient((kN + 1) * kM * 6, 2 * kN + 2), 3 * kM);
  EXPECT_EQ(ExactQuotient(kN * kM + 1, kM), std::nullopt);
  EXPECT_EQ(ExactQuotient(3 * kN, 2), std::nullopt);
  EXPECT_EQ(ExactQuotient(kN, 0), std::nullopt);
}

TEST(Extent, ProvesWhatRangesAloneDoNot) {
  EXPECT_TRUE(IsAtMost(kN, kN * kM));
  EXPECT_TRUE(IsLess(FloorDiv(kN, 2), kN));
  EXPECT_TRUE(IsLess(Mod(kN, kM), kM));
  EXPECT_TRUE(IsAtMost(Min(kN, kM), kM));
  EXPECT_TRUE(IsAtMost(kN, CeilDiv(kN, 4) * 4));
  EXPECT_FALSE(IsAtMost(kM, kN));
  EXPECT_FALSE(IsAtMost(kN, kM));
}

TEST(Extent, RangesSaturate) {
  const Extent huge = Extent::Variable("huge");
  EXPECT_GT((huge * huge * huge * huge).max(), int64_t{1} << 60);
  EXPECT_EQ((huge * huge * huge * huge).min(), 1);
  EXPECT_FALSE(IsAtMost(huge * huge * huge, huge * huge * 5));
}

TEST(Extent, ReadsAsJaxAndAsCppWriteIt) {
  EXPECT_EQ((2 * kN + 1).ToString(), "2*n + 1");
  EXPECT_EQ((2 * kN + 1).ToCpp(), "sizes.n * 2 + 1");
  EXPECT_EQ(CeilDiv(kN, 2).ToString(), "floordiv(n + 1, 2)");
  EXPECT_EQ(CeilDiv(kN, 2).ToCpp(), "((sizes.n + 1) / 2)");
  EXPECT_EQ(Min(kN, 5).ToString(), "min(n, 5)");
  EXPECT_EQ(FloorDiv(kN - 7, kM).ToCpp(), "rt::FloorDivide(sizes.n - 7, sizes.m)");
  EXPECT_EQ(FloorDiv(kM, kN - 1).ToCpp(), "(sizes.m / (std::max<int64_t>(sizes.n - 1, 1)))");
}

// An extent, and the same arithmetic on plain numbers.
struct Sample {
  Extent extent;
  std::function<int64_t(int64_t n, int64_t m)> value;
};

Sample RandomSample(std::mt19937_64& random, int depth) {
  const uint64_t choice = random() % (depth == 0 ? 3 : 10);
  const auto number = static_cast<int64_t>(random() % 12) - 3;
  if (choice == 0) return {kN, [](int64_t n, int64_t) { return n; }};
  if (choice == 1) return {kM, [](int64_t, int64_t m) { return m; }};
  if (choice == 2) return {number, [=](int64_t, int64_t) { return number; }};
  const Sample a = RandomSample(random, depth - 1);
  const Sample b = RandomSample(random, depth - 1);
  const auto both = [&](Extent extent, auto combine) {
    return Sample{extent,
                  [=](int64_t n, int64_t m) { return combine(a.value(n, m), b.value(n, m)); }};
  };
  if (choice == 3) return both(a.extent + b.extent, std::plus());
  if (choice == 4) return both(a.extent - b.extent, std::minus());
  if (choice == 5) return both(a.extent * b.extent, std::multiplies());
  if (choice == 6)
    return both(Max(a.extent, b.extent), [](int64_t x, int64_t y) { return std::max(x, y); });
  if (choice == 7 || b.extent.min() < 1)
    return both(Min(a.extent, b.extent), [](int64_t x, int64_t y) { return std::min(x, y); });
  if (choice == 8)
    return both(FloorDiv(a.extent, b.extent), [](int64_t x, int64_t y) { return FloorDiv(x, y); });
  return both(Mod(a.extent, b.extent), [](int64_t x, int64_t y) { return x - FloorDiv(x, y) * y; });
}

TEST(Extent, RandomOnesKeepTheirValuesAndStayInTheirRanges) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 1500; ++trial) {
    const auto [extent, value] = RandomSample(random, 1 + trial % 4);
    const int64_t min = extent.min(), max = extent.max();
    ASSERT_EQ(extent.at_bounds(), value(kN.max(), kM.max())) << extent.ToString();
    for (int64_t n = kN.min(); n <= kN.max(); ++n) {
      for (int64_t m = kM.min(); m <= kM.max(); ++m) {
        const int64_t expected = value(n, m);
        ASSERT_EQ(extent.Evaluate({{"n", n}, {"m", m}}), expected) << extent.ToString();
        ASSERT_TRUE(min <= expected && expected <= max) << extent.ToString();
      }
    }
  }
}

}  // namespace

}  // namespace hlo2cpp
