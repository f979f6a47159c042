// Indices whose factors, divisors and ranges are chosen at run time.

#include <algorithm>
#include <string>

#include "compiler/index/index.h"
#include "compiler/index/position.h"
#include "gmock/gmock.h"

namespace hlo2cpp {
namespace {

const Extent kN = Extent::Variable("n", 1, 7);
const Extent kM = Extent::Variable("m", 1, 5);

std::string Text(const Index& index) {
  return index.ToString([](VariableId id) { return std::string(1, static_cast<char>('i' + id)); });
}

TEST(IndexWithSizes, AReshapeAndItsReverseCancel) {
  const Extents sizes = {4, kN, kM, 3};
  const Position position = VariablePosition(sizes);
  const Index offset = Flatten(position, sizes);
  EXPECT_EQ(Unflatten(offset, sizes), position);
  for (const Extents& other : {Extents{kM * 6, kN * 2}, Extents{kN, 12, kM}})
    EXPECT_EQ(Flatten(Unflatten(offset, other), other), offset);
}

TEST(IndexWithSizes, AClampGoesOnlyIfItHoldsAtAllSizes) {
  const Index i = Index::Variable(0, {0, kN - 2});
  EXPECT_EQ(Text(Clamp(i + 1, {0, kN - 1})), "i + 1");
  EXPECT_EQ(Text(Clamp(i + 2, {0, kN - 1})), "rt::ClampIndex(i + 2, 0, sizes.n - 1)");
}

TEST(IndexWithSizes, PrintsAsCpp) {
  const Position at = VariablePosition({kM, kN + 2});
  EXPECT_EQ(Text(Flatten(at, {kM, kN + 2}) - kN), "i * (sizes.n + 2) + j - sizes.n");
  EXPECT_EQ(Text(Mod(at[1], kM * 2)), "j % (sizes.m * 2)");
}

TEST(IndexWithSizes, NothingDividesByZeroWhereAnArrayIsEmpty) {
  const Index rest = Mod(Index::Variable(0, {0, 9}), kN - 1);
  EXPECT_EQ(rest.Evaluate([](VariableId) { return 3; }, {{"n", 1}}), 0);
  EXPECT_THAT(Text(rest), testing::HasSubstr("std::max<int64_t>(sizes.n - 1, 1)"));
}

TEST(IndexWithSizes, DivisionsAndClampsKeepTheirValuesAndBounds) {
  const Extents terms = {1, 3, -2, kN, kM + 1, kN * kM, 2 * kN, 3 - kN};
  const Position at = VariablePosition({kN, kM});
  for (const Extent factor : terms) {
    for (const Extent shift : terms) {
      for (const Extent divisor : {Extent(4), kN, kM * 2, kN * kM}) {
        const Index sum = at[0] * factor + at[1] + shift;
        const Index indices[] = {FloorDiv(sum, divisor), Mod(sum, divisor),
                                 Clamp(sum, {1, divisor - 1})};
        for (int64_t point = 0; point < 7 * 7 * 5 * 5; point += 3) {
          const int64_t n = 1 + point % 7, m = 1 + point / 7 % 5;
          const int64_t values[] = {point / 35 % n, point / 245 % m};
          const SizeValues sizes = {{"n", n}, {"m", m}};
          const auto evaluate = [&](const Index& index) {
            return index.Evaluate([&](VariableId id) { return values[id]; }, sizes);
          };
          const int64_t x = evaluate(sum), d = evaluate(divisor);
          const int64_t expected[] = {FloorDiv(x, d), x - FloorDiv(x, d) * d,
                                      std::max<int64_t>(std::min(x, d - 1), 1)};
          for (const auto [index, value] : llvm::zip(indices, expected)) {
            ASSERT_EQ(evaluate(index), value) << Text(index);
            ASSERT_LE(evaluate(index.bounds().min), value) << Text(index);
            ASSERT_GE(evaluate(index.bounds().max), value) << Text(index);
          }
        }
      }
    }
  }
}

}  // namespace

}  // namespace hlo2cpp
