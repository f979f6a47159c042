// What verify allows a result: its tolerance, and its rounding noise.
#include "compiler/commands/verify/tolerances.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "compiler/commands/verify/rounding_noise.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Gt;
using testing::Lt;

constexpr double kF64 = 1e-9, kF32 = 1e-4, kBF16 = 1.0 / 32;

constexpr char kSum[] = R"(sum {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  c = add(a, b)
}
)";

std::vector<double> TolerancesOf(const std::string& hlo) {
  const Module module = ParseAndVerify(hlo);
  const Tolerances tolerances(module);
  std::vector<double> all(module.entry->root->shape.Leaves().size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = tolerances.OfResult(i);
  return all;
}

// The most that noise explains in the first result of a module that takes one vector.
double Explained(const std::string& hlo, const std::vector<double>& values) {
  Literal x(Shape(ElementType::kF32, {static_cast<int64_t>(values.size())}));
  for (int64_t i = 0; i < x.size(); ++i) x.SetFloat(i, values[i]);
  const std::vector<double> errors =
      ErrorsExplained(llvm::cantFail(MeasureRoundingNoise(ParseAndVerify(hlo), x)), 0, kF32);
  return *std::max_element(errors.begin(), errors.end());
}

// Repeats `next`, which is made from `x`, while `go` holds.
std::string Loop(const std::string& go, const std::string& next) {
  const std::string unpack = R"(
    s = (s32[], f32[]) parameter(0)
    i = get-tuple-element(s), index=0
    x = get-tuple-element(s), index=1
  )";
  return "more {" + unpack + go + "\n}\nbody {" + unpack + next + R"(
    step = s32[] constant(1)
    j = add(i, step)
    t = tuple(j, next)
  }
  ENTRY e {
    v = f32[1] parameter(0)
    x = f32[] reshape(v)
    zero = s32[] constant(0)
    start = tuple(zero, x)
    loop = while(start), condition=more, body=body
    y = get-tuple-element(loop), index=1
  })";
}

TEST(Tolerances, FollowTheArithmeticAndNotTheStorage) {
  EXPECT_THAT(TolerancesOf(R"(e {
    w = bf16[2] parameter(0)
    x = f32[2] parameter(1)
    minus = negate(w)
    wide = f32[2] convert(minus)
    product = multiply(wide, x)
    twice = add(w, w)
    widened = f64[2] convert(twice)
    is_more = compare(twice, w), direction=GT
    chosen = select(is_more, product, x)
    cut = reduce-precision(x), exponent_bits=8, mantissa_bits=7
    all = tuple(wide, product, widened, chosen, cut)
  })"),
              ElementsAre(kF64, kF32, kBF16, kF32, kBF16));
}

TEST(Tolerances, AreCarriedRoundALoopAndKeptApartInCalls) {
  EXPECT_THAT(TolerancesOf(R"(
  twice {
    x = f32[] parameter(0)
    y = add(x, x)
  }
  more {
    s = (f32[], f32[], f32[]) parameter(0)
    go = pred[] constant(false)
  }
  body {
    s = (f32[], f32[], f32[]) parameter(0)
    a = get-tuple-element(s), index=0
    c = get-tuple-element(s), index=2
    narrow = bf16[] convert(a)
    wide = f32[] convert(narrow)
    coarse = call(wide), to_apply=twice
    fine = call(c), to_apply=twice
    t = tuple(coarse, a, fine)
  }
  ENTRY e {
    s = (f32[], f32[], f32[]) parameter(0)
    loop = while(s), condition=more, body=body
  })"),
              ElementsAre(kBF16, kBF16, kF32));
}

TEST(RoundingNoise, OfASumThatCancelsFollowsItsTerms) {
  const std::string total = std::string(kSum) + R"(ENTRY e {
    x = f32[4] parameter(0)
    zero = f32[] constant(0)
    y = reduce(x, zero), dimensions={0}, to_apply=sum
  })";
  EXPECT_THAT(Explained(total, {0.1, 0.7, -0.3, -0.5}), AllOf(Gt(6e-8), Lt(2e-6)));
  EXPECT_THAT(Explained(total, {1e-21, 7e-21, -3e-21, -5e-21}), AllOf(Gt(6e-28), Lt(2e-26)));
  EXPECT_EQ(Explained(total, {0, 0, 0, 0}), 0);
}

TEST(RoundingNoise, AValueOnAThresholdIsNotNoise) {
  EXPECT_EQ(Explained("e {\n x = f32[3] parameter(0)\n y = add(x, x)\n z = floor(y)\n}", {1, 2, 3}),
            0);
}

TEST(RoundingNoise, ALoopThatCountsInFloatsStillEnds) {
  const std::string loop = Loop("end = f32[] constant(50)\n go = compare(x, end), direction=NE",
                                "one = f32[] constant(1)\n next = add(x, one)");
  EXPECT_THAT(Explained(loop, {0}), AllOf(Gt(0), Lt(1e-3)));
}

TEST(RoundingNoise, ChaosExcusesNothing) {
  const std::string logistic_map =
      Loop("n = s32[] constant(200)\n go = compare(i, n), direction=LT", R"(
    rate = f32[] constant(3.9)
    square = multiply(x, x)
    rest = subtract(x, square)
    next = multiply(rate, rest))");
  EXPECT_LT(Explained(logistic_map, {0.3}), 1e-3);
}

}  // namespace
}  // namespace hlo2cpp
