#include "compiler/index/index.h"

#include <gmock/gmock.h>
#include <array>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "compiler/index/position.h"
#include "compiler/index/region.h"

namespace hlo2cpp {
namespace {

std::string Text(const Index& index) {
  return index.ToString([](VariableId id) { return std::string(1, "ijk"[id]); });
}

// Reads an expression as generated code would, with C++'s own division and no simplification.
int64_t ValueAt(const Index& index, llvm::ArrayRef<int64_t> point) {
  int64_t sum = index.constant().value();
  for (const auto& [atom, factor] : index.terms()) {
    const int64_t operand = ValueAt(atom->operand, point);
    sum += factor.value() *
           (atom->kind == Atom::Kind::kVariable   ? point[atom->variable]
            : atom->kind == Atom::Kind::kQuotient ? operand / atom->divisor.value()
            : atom->kind == Atom::Kind::kRemainder
                ? operand % atom->divisor.value()
                : std::clamp(operand, atom->bounds.min.value(), atom->bounds.max.value()));
  }
  return sum;
}

// Builds random expressions in i, j and k, and beside each its value at every point.
class RandomExpressions {
 public:
  struct Expression {
    Index index;
    std::vector<int64_t> values;
  };

  explicit RandomExpressions(uint64_t seed) : random_(seed) {
    for (Range& range : ranges_) {
      range.min = Between(0, 2) == 0 ? Between(-3, 3) : 0;
      range.max = range.min + Between(0, 7);
    }
    for (int64_t i = ranges_[0].min; i <= ranges_[0].max; ++i) {
      for (int64_t j = ranges_[1].min; j <= ranges_[1].max; ++j) {
        for (int64_t k = ranges_[2].min; k <= ranges_[2].max; ++k) points_.push_back({i, j, k});
      }
    }
  }

  const std::vector<Dims>& points() const { return points_; }
  Range range(VariableId id) const { return ranges_[id]; }

  Expression Next(int depth) {
    if (depth == 0) {
      const auto id = static_cast<VariableId>(Between(0, 2));
      Expression variable{Index::Variable(id, ranges_[id]), {}};
      for (const Dims& point : points_) variable.values.push_back(point[id]);
      return variable;
    }
    const Expression x = Next(depth - 1);
    const int64_t n = Dims{1, 2, 3, 4, 6, 8, 12}[Between(0, 6)];
    const int64_t c = Between(-9, 9);
    const auto residue = [&](int64_t value) { return (value % n + n) % n; };
    switch (Between(0, 7)) {
      case 0:
        return Map(x, x.index + c, [&](int64_t value) { return value + c; });
      case 1:
        return Map(x, x.index * c, [&](int64_t value) { return value * c; });
      case 2:
        return Map(x, FloorDiv(x.index, n), [&](int64_t v) { return (v - residue(v)) / n; });
      case 3:
        return Map(x, Mod(x.index, n), residue);
      case 4:
        return Map(x, Clamp(x.index, {c, c + n}),
                   [&](int64_t v) { return std::clamp(v, c, c + n); });
      case 5:
        return Map(x, FloorDiv(x.index, n) * c + Mod(x.index, n),
                   [&](int64_t v) { return (v - residue(v)) / n * c + residue(v); });
      default: {
        Expression sum = Next(static_cast<int>(Between(0, depth - 1)));
        sum.index = x.index * n + sum.index;
        for (size_t i = 0; i < points_.size(); ++i) sum.values[i] += x.values[i] * n;
        return sum;
      }
    }
  }

 private:
  int64_t Between(int64_t min, int64_t max) {
    return min + static_cast<int64_t>(random_() % (max - min + 1));
  }
  static Expression Map(Expression x, const Index& index, llvm::function_ref<int64_t(int64_t)> f) {
    for (int64_t& value : x.values) value = f(value);
    return {index, x.values};
  }

  std::mt19937_64 random_;
  Range ranges_[3];
  std::vector<Dims> points_;
};

TEST(Index, SimplificationKeepsEveryValueWithinItsRange) {
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    RandomExpressions random(seed);
    const auto [index, values] = random.Next(1 + static_cast<int>(seed % 6));
    const Range range = index.range();
    for (const auto [point, value] : llvm::zip(random.points(), values)) {
      ASSERT_EQ(ValueAt(index, point), value) << Text(index) << ", seed " << seed;
      ASSERT_TRUE(range.Contains({value, value})) << Text(index) << ", seed " << seed;
    }
  }
}

TEST(Index, SubstitutionAndStridesAgreeWithValues) {
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    RandomExpressions random(seed);
    const Index index = random.Next(4).index;
    const Index replacement = Clamp(random.Next(2).index, random.range(0));
    const Index substituted = index.Substitute(0, replacement);
    const std::optional<Extent> stride = index.Stride(0);
    for (const Dims& point : random.points()) {
      const int64_t i = ValueAt(replacement, point);
      const int64_t moved = ValueAt(index, {i, point[1], point[2]});
      ASSERT_EQ(ValueAt(substituted, point), moved) << Text(index) << ", seed " << seed;
      if (stride) {
        ASSERT_EQ(moved - ValueAt(index, point), *stride * (i - point[0])) << Text(index);
      }
    }
  }
}

TEST(Index, RangesRemoveDivisionsAndClamps) {
  const Index i = Index::Variable(0, {0, 4});
  const Index j = Index::Variable(1, {0, 6});
  EXPECT_EQ(Text(FloorDiv(i * 7 + j, 7)), "i");
  EXPECT_EQ(Text(Mod(i * 7 + j, 7)), "j");
  EXPECT_EQ(Text(FloorDiv(i * 7 + j, 14)), "i / 2");
  EXPECT_EQ(Text(FloorDiv(j, 3) * 3 + Mod(j, 3)), "j");
  EXPECT_EQ(Text(Clamp(j - i, {-4, 6})), "j - i");
  EXPECT_EQ(Text(Clamp(j + 9, {0, 5})), "5");
}

TEST(Index, PrintsAsCpp) {
  const Index i = Index::Variable(0, {0, 40});
  const Index j = Index::Variable(1, {0, 6});
  EXPECT_EQ(Text(6 - j), "6 - j");
  EXPECT_EQ(Text(Mod(i + j, 5) * 3 - 2), "(i + j) % 5 * 3 - 2");
  EXPECT_EQ(Text(Clamp(i - 1, {0, 9})), "rt::ClampIndex(i - 1, 0, 9)");
}

TEST(Position, FlatteningUndoesUnflattening) {
  const Dims sizes = {3, 1, 5, 7};
  const Index offset = Index::Variable(0, {0, 104});
  EXPECT_EQ(Text(Flatten(Unflatten(offset, sizes), sizes)), "i");
  EXPECT_TRUE(Unflatten(Flatten(VariablePosition(sizes), sizes), sizes) == VariablePosition(sizes));
}

TEST(Position, RegroupingAHugeArrayDoesNotOverflow) {
  constexpr int64_t kLong = int64_t{1} << 32;
  const Index offset = Flatten(VariablePosition({21, kLong}), {21, kLong});
  const Position at = Unflatten(offset, {kLong, 3, 7});
  const Index source = Flatten({at[1], at[2], at[0]}, {3, 7, kLong});
  for (const int64_t row : {0, 5, 20}) {
    const int64_t flat = row * kLong + kLong - 2;
    EXPECT_EQ(ValueAt(source, {row, kLong - 2}), flat % 21 * kLong + flat / 21);
  }
}

// Row r of the reader takes `taps` rows from stride * r - padding on, clamped to the array.
TEST(Region, HoldsAllThatEachTileReads) {
  for (const auto [stride, taps, padding] :
       {std::array<int64_t, 3>{1, 1, 0}, {1, 3, 1}, {2, 2, 0}, {2, 5, 2}, {3, 2, -1}}) {
    const Extents sizes = {2, 23, 5}, source = {2, 23 * stride, 5};
    const Position at = VariablePosition(sizes);
    const Index tap = Index::Variable(kFirstInnerVariable, {0, taps - 1});
    const Index offset =
        Flatten({at[0], Clamp(at[1] * stride + tap - padding, {0, source[1] - 1}), at[2]}, source);
    for (const int64_t tile_rows : {1, 4, 23}) {
      const TileGrid grid{2, 23, tile_rows};
      const RegionRead read{*Region::Partition(grid, Product(sizes), 5), sizes, offset};
      const Region region = RegionNeeded(grid, read, source).value();
      EXPECT_EQ(region.halo(), std::max<int64_t>(taps - stride, 0));
      for (int64_t number = 0; number < grid.tile_count().value(); ++number) {
        const Tile tile = grid.TileAt(number);
        const Extent first = (region.FirstRow(tile) - region.Origin(tile)).constant();
        const Bounds computed{first, first + region.RowCount(grid, tile).constant() - 1};
        EXPECT_TRUE((Bounds{0, region.SpannedRows(grid) - 1}.Contains(computed)));
        for (int64_t row = 0; row < tile.row_count.constant().value(); ++row) {
          const Index element = offset.Substitute(0, tile.slab).Substitute(1, tile.first_row + row);
          EXPECT_TRUE(computed.Contains(region.Locate(tile, element)[0].range()));
        }
      }
    }
  }
}

TEST(Region, DoesNotExistForAReadAcrossRows) {
  const Extents sizes = {23, 23};
  const Position at = VariablePosition(sizes);
  const TileGrid grid{1, 23, 4};
  const RegionRead transposed{*Region::Partition(grid, 23 * 23, 23), sizes,
                              Flatten({at[1], at[0]}, sizes)};
  EXPECT_FALSE(RegionNeeded(grid, transposed, sizes));
}

}  // namespace
}  // namespace hlo2cpp
