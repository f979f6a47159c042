#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/gemm/gemm_test.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h.
#include "runtime/gemm/blocked-inl.h"
#include "runtime/gemm/dot_products-inl.h"
#include "runtime/gemm/matrix_vector-inl.h"
#include "runtime/gemm/packing-inl.h"
#include "runtime/gemm/plan.h"

#ifndef HLO2CPP_GEMM_TEST_ONCE
#define HLO2CPP_GEMM_TEST_ONCE
// Where to pack each operand ahead, if anywhere.
struct Packings {
  void* a;
  void* b;
};
#endif

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

template <typename TA, typename TB, typename TC>
void MultiplyPacked(const Workers& workers, GemmShape shape, const TA* a, const TB* b, TC* c,
                    Packings packed, GemmEpilogue epilogue) {
  if (packed.a == nullptr) {
    const size_t batch = shape.b.batch == 0 ? 1 : shape.batch;
    PackRhs(workers, {batch, shape.k, shape.n, {shape.b.batch, shape.b.depth, shape.b.column}}, b,
            static_cast<TC*>(packed.b), nullptr);
    return Gemm<GemmStrategy::kBlocked>(workers, shape, a, Packed(packed.b), c, nullptr, epilogue);
  }
  PackLhs(workers, {shape.batch, shape.k, shape.m, {shape.a.batch, shape.a.depth, shape.a.row}}, a,
          static_cast<TC*>(packed.a), nullptr);
  const size_t stride = PackedLhsStride(shape.k, sizeof(TC));
  shape.a = {shape.m * stride, stride, 1};
  Gemm<GemmStrategy::kBlocked>(workers, shape, Packed(packed.a), b, c, nullptr, epilogue);
}

template <typename TA, typename TB, typename TC>
void Multiply(GemmStrategy strategy, const Workers& workers, const GemmShape& shape, const TA* a,
              const TB* b, TC* c, Packings packed, GemmEpilogue epilogue) {
  if (packed.a != packed.b) return MultiplyPacked(workers, shape, a, b, c, packed, epilogue);
  switch (strategy) {
    case GemmStrategy::kBlocked:
      return Gemm<GemmStrategy::kBlocked>(workers, shape, a, b, c, nullptr, epilogue);
    case GemmStrategy::kDotProducts:
      return Gemm<GemmStrategy::kDotProducts>(workers, shape, a, b, c, nullptr, epilogue);
    case GemmStrategy::kMatrixVector:
      return Gemm<GemmStrategy::kMatrixVector>(workers, shape, a, b, c, nullptr, epilogue);
    case GemmStrategy::kNarrowVectors:
      HWY_ABORT("It has tests of its own.");
  }
}

constexpr auto& kMultiplyF32 = Multiply<float, float, float>;
constexpr auto& kMultiplyF64 = Multiply<double, double, double>;
constexpr auto& kMultiplyHalves = Multiply<BF16, F16, float>;
constexpr auto& kMultiplyBytes = Multiply<uint8_t, int8_t, int32_t>;

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <cmath>
#include <limits>

#include "tests/runtime/gemm/harness.h"

namespace hlo2cpp::runtime {

HWY_EXPORT(kMultiplyF32);
HWY_EXPORT(kMultiplyF64);
HWY_EXPORT(kMultiplyHalves);
HWY_EXPORT(kMultiplyBytes);

namespace {

enum class Ahead : uint8_t { kNeither, kLhs, kRhs };  // Which operand is packed ahead.

// Returns whether the work was shared out.
template <typename TA, typename TB, typename TC>
bool Multiply(GemmStrategy strategy, const GemmShape& shape, const TA* a, const TB* b, TC* c,
              size_t worker_count = 1, GemmEpilogue epilogue = {}, Ahead ahead = Ahead::kNeither) {
  const FakeWorkers workers(worker_count,
                            GemmScratch(strategy, shape, sizeof(TC), ahead == Ahead::kRhs));
  const Guarded<TC> packed(shape.batch * (ahead == Ahead::kLhs
                                              ? shape.m * PackedLhsStride(shape.k, sizeof(TC))
                                              : shape.k * PackedRhsStride(shape.n, sizeof(TC))));
  const Packings packings{ahead == Ahead::kLhs ? packed.data() : nullptr,
                          ahead == Ahead::kRhs ? packed.data() : nullptr};
  const auto call = [&](auto function) {
    function(strategy, workers.get(), shape, a, b, c, packings, epilogue);
  };
  if constexpr (std::is_same_v<TA, float>) call(HWY_DYNAMIC_DISPATCH(kMultiplyF32));
  if constexpr (std::is_same_v<TA, double>) call(HWY_DYNAMIC_DISPATCH(kMultiplyF64));
  if constexpr (std::is_same_v<TA, BF16>) call(HWY_DYNAMIC_DISPATCH(kMultiplyHalves));
  if constexpr (std::is_same_v<TA, uint8_t>) call(HWY_DYNAMIC_DISPATCH(kMultiplyBytes));
  return workers.shared_out_work();
}

struct Sizes {
  size_t batch, m, n, k;
};

enum Layout { kPlain, kTransposedA, kTransposedB, kSpread, kRepeated };

// The rows of `c` have a gap between them, which must stay untouched.
GemmShape MakeShape(Sizes sizes, Layout layout) {
  const auto [batch, m, n, k] = sizes;
  GemmShape shape{batch, m, n, k, {m * k, k, 1}, {k * n, n, 1}, {m * (n + 1), n + 1}};
  if (layout == kTransposedA) shape.a = {m * k, 1, m};
  if (layout == kTransposedB) shape.b = {k * n, 1, k};
  if (layout == kSpread) shape.a = {1, k * 2 * batch, 2 * batch}, shape.b = {2, 3, 3 * k};
  if (layout == kRepeated) shape.a = {k, 0, 1}, shape.b = {0, n, 1};
  return shape;
}

// The elements from the first of an operand to its last.
size_t SpanOfA(const GemmShape& s) {
  return s.k == 0 ? 0 : (s.batch - 1) * s.a.batch + (s.m - 1) * s.a.row + (s.k - 1) * s.a.depth + 1;
}
size_t SpanOfB(const GemmShape& s) {
  if (s.k == 0) return 0;
  return (s.batch - 1) * s.b.batch + (s.k - 1) * s.b.depth + (s.n - 1) * s.b.column + 1;
}
size_t SpanOfC(const GemmShape& s) { return s.batch * s.c.batch - 1; }

// The epilogue adds one, so a block that it sees twice, never or too early comes out wrong.
template <typename TA, typename TB, typename TC>
testing::AssertionResult IsExact(GemmStrategy strategy, const GemmShape& shape, size_t workers,
                                 Ahead ahead) {
  const Guarded<TA> a(SpanOfA(shape));
  const Guarded<TB> b(SpanOfB(shape));
  const Guarded<TC> c(SpanOfC(shape));
  const std::vector<int> a_values = FillWithWholeNumbers<TC>(a, 1);
  const std::vector<int> b_values = FillWithWholeNumbers<TC>(b, 2);
  if (shape.accumulates) std::fill_n(c.data(), c.size(), 5);
  std::vector<TC> want(c.data(), c.data() + c.size());
  for (size_t row = 0; row < shape.batch * shape.m; ++row) {
    const size_t batch = row / shape.m, i = row % shape.m;
    for (size_t j = 0; j < shape.n; ++j) {
      int sum = shape.accumulates ? 6 : 1;
      for (size_t k = 0; k < shape.k; ++k) {
        sum += a_values[batch * shape.a.batch + i * shape.a.row + k * shape.a.depth] *
               b_values[batch * shape.b.batch + k * shape.b.depth + j * shape.b.column];
      }
      want[row * shape.c.row + j] = static_cast<TC>(sum);
    }
  }
  const auto add_one = [&](size_t batch, size_t top, size_t bottom, size_t left, size_t right) {
    EXPECT_EQ(left % 16, 0U);
    for (size_t i = top; i < bottom; ++i) {
      for (size_t j = left; j < right; ++j) c[batch * shape.c.batch + i * shape.c.row + j] += 1;
    }
  };
  Multiply(strategy, shape, a.data(), b.data(), c.data(), workers, add_one, ahead);
  if (std::memcmp(c.data(), want.data(), c.size() * sizeof(TC)) == 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << shape.batch << " of " << shape.m << "x" << shape.n << "x"
                                     << shape.k << " by strategy " << static_cast<int>(strategy);
}

void ExpectExact(GemmStrategy strategy, const std::vector<Sizes>& all_sizes,
                 Ahead ahead = Ahead::kNeither) {
  bool accumulates = false;
  for (const Sizes& sizes : all_sizes) {
    for (const Layout layout : {kPlain, kTransposedA, kTransposedB, kSpread, kRepeated}) {
      SCOPED_TRACE(layout);
      GemmShape shape = MakeShape(sizes, layout);
      shape.accumulates = accumulates = !accumulates;
      EXPECT_TRUE((IsExact<float, float, float>(strategy, shape, 3, ahead)));
      EXPECT_TRUE((IsExact<double, double, double>(strategy, shape, 1, ahead)));
      EXPECT_TRUE((IsExact<BF16, F16, float>(strategy, shape, 1, ahead)));
      EXPECT_TRUE((IsExact<uint8_t, int8_t, int32_t>(strategy, shape, 2, ahead)));
    }
  }
}

using GemmTest = OnEveryTarget;
INSTANTIATE_TEST_SUITE_P(Targets, GemmTest, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         NameOfTarget);

TEST_P(GemmTest, EveryHeightAndWidthOfTileIsExact) {
  std::vector<Sizes> sizes;
  for (size_t m = 1; m <= 13; ++m) {
    for (const size_t n : {1, 3, 16, 23, 48, 64, 70}) sizes.push_back({1, m, n, m % 3 + 4});
  }
  ExpectExact(GemmStrategy::kBlocked, sizes);
}

TEST_P(GemmTest, ProductsOfSeveralBlocksAreExact) {
  for (const Ahead ahead : {Ahead::kNeither, Ahead::kLhs, Ahead::kRhs}) {
    ExpectExact(GemmStrategy::kBlocked,
                {{1, 257, 17, 1031}, {1, 73, 1100, 5}, {1, 7, 601, 301}, {3, 9, 33, 17}}, ahead);
  }
}

TEST(GemmScratch, IsBoundedAndServesEverySmallerProduct) {
  const size_t sides[] = {1, 2, 7, 16, 63, 64, 65, 257, 1025, 4099, 1 << 20};
  for (const GemmStrategy strategy : {GemmStrategy::kBlocked, GemmStrategy::kDotProducts}) {
    const auto scratch = [&](size_t m, size_t n, size_t k) {
      if (strategy == GemmStrategy::kDotProducts) m = std::min(m, tiling::kFewRows);
      return GemmScratch(strategy, MakeShape({1, m, n, k}, kPlain), sizeof(float)).per_worker;
    };
    for (const size_t a : sides) {
      for (const size_t b : sides) {
        for (size_t i = 1; i < std::size(sides); ++i) {
          EXPECT_LE(scratch(sides[i - 1], a, b), scratch(sides[i], a, b));
          EXPECT_LE(scratch(a, sides[i - 1], b), scratch(a, sides[i], b));
          EXPECT_LE(scratch(a, b, sides[i - 1]), scratch(a, b, sides[i]));
          EXPECT_LT(scratch(a, b, sides[i]), 1U << 20);
        }
      }
    }
  }
}

TEST_P(GemmTest, OperandsAreTransposedExactlyInSquaresOfEverySize) {
  std::vector<Sizes> sizes;
  for (const size_t side : {2, 4, 7, 8, 9, 35}) {
    for (const size_t k : {3, 4, 8, 19}) sizes.push_back({1, side, side, k});
  }
  ExpectExact(GemmStrategy::kBlocked, sizes);
}

TEST_P(GemmTest, DotProductsAreExactEitherWayRound) {
  ExpectExact(GemmStrategy::kDotProducts, {{1, 1, 1, 1},
                                           {2, 3, 5, 7},
                                           {1, 11, 401, 36},
                                           {1, 37, 53, 1701},
                                           {1, 64, 64, 12},
                                           {3, 777, 2, 41},
                                           {1, 499, 5, 1100}});
}

TEST_P(GemmTest, MatrixVectorProductsAreExactEitherWayRound) {
  std::vector<Sizes> sizes;
  for (const auto& [outputs, k] : {std::pair<size_t, size_t>{1, 1},
                                   {3, 16},
                                   {7, 19},
                                   {37, 5},
                                   {105, 9},
                                   {8207, 67},
                                   {21, 4099}}) {
    sizes.push_back({2, 1, outputs, k});
    sizes.push_back({1, outputs, 1, k});
  }
  ExpectExact(GemmStrategy::kMatrixVector, sizes);
}

TEST_P(GemmTest, AnEmptySumIsZero) {
  ExpectExact(GemmStrategy::kBlocked, {{2, 7, 19, 0}});
  ExpectExact(GemmStrategy::kDotProducts, {{2, 7, 19, 0}});
  ExpectExact(GemmStrategy::kMatrixVector, {{2, 1, 19, 0}});
}

TEST_P(GemmTest, TheNumberOfWorkersChangesNoBit) {
  for (const Sizes& sizes : {Sizes{1, 301, 67, 601},
                             {1, 9, 1031, 517},
                             {5, 40, 90, 260},
                             {1, 1, 1027, 1031},
                             {1, 1027, 1, 1031}}) {
    for (const Layout layout : {kPlain, kTransposedB}) {
      const GemmShape shape = MakeShape(sizes, layout);
      const GemmStrategy strategy = ChooseGemmStrategy(shape, 4, 4);
      const Guarded<float> a(SpanOfA(shape)), b(SpanOfB(shape)), alone(SpanOfC(shape));
      FillWithFractions(a, 1);
      FillWithFractions(b, 2);
      Multiply(strategy, shape, a.data(), b.data(), alone.data());
      for (const size_t workers : {2, 7}) {
        const Guarded<float> c(SpanOfC(shape));
        EXPECT_TRUE(Multiply(strategy, shape, a.data(), b.data(), c.data(), workers));
        EXPECT_EQ(std::memcmp(c.data(), alone.data(), c.size() * sizeof(float)), 0) << sizes.m;
      }
    }
  }
}

TEST_P(GemmTest, AnInfinityReachesOnlyItsOwnRow) {
  for (const Sizes& sizes : {Sizes{1, 3, 21, 130}, {1, 37, 1, 21}, {1, 9, 5, 7}}) {
    for (const Layout layout : {kPlain, kTransposedB}) {
      const GemmShape shape = MakeShape(sizes, layout);
      std::vector<float> a(SpanOfA(shape), 1), b(SpanOfB(shape), 1), c(SpanOfC(shape));
      a[2 * shape.k - 6] = std::numeric_limits<float>::infinity();
      Multiply(ChooseGemmStrategy(shape, 4, 4), shape, a.data(), b.data(), c.data());
      for (size_t i = 0; i < shape.m * shape.n; ++i) {
        EXPECT_EQ(c[i / shape.n * shape.c.row + i % shape.n],
                  i / shape.n == 1 ? a[2 * shape.k - 6] : static_cast<float>(shape.k));
      }
    }
  }
}

TEST_P(GemmTest, SpecialHalvesSurviveWidening) {
  const std::vector<F16> b = {F16{0x0001}, F16{0x83FF}, F16{0x7BFF}, F16{0xFC00}, F16{0x7E01}};
  const BF16 one = FromWhole<BF16>(1);
  std::vector<float> c(b.size());
  Multiply(GemmStrategy::kMatrixVector, MakeShape({1, 1, b.size(), 1}, kPlain), &one, b.data(),
           c.data());
  EXPECT_EQ(c[0], 0x1p-24F);
  EXPECT_EQ(c[1], -1023 * 0x1p-24F);
  EXPECT_EQ(c[2], 65504);
  EXPECT_EQ(c[3], -std::numeric_limits<float>::infinity());
  EXPECT_TRUE(std::isnan(c[4]));
}

}  // namespace
}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
