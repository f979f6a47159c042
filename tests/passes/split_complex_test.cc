#include "compiler/passes/normalize/split_complex.h"

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <limits>
#include <optional>
#include <string>

#include "compiler/passes/normalize/flatten_tuples.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp::expansion_testing {
namespace {

using Complex = std::complex<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

bool FlattenAndSplit(Module& module) {
  FlattenTuples(module);
  return SplitComplex(module);
}

void ExpectSplits(const std::string& text, double tolerance_factor = 1) {
  const Module module = Checked("HloModule m\n" + text, FlattenAndSplit, tolerance_factor);
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      const bool is_boundary =
          computation.get() == module.entry &&
          (op->Is(Opcode::kParameter) || op->Is(Opcode::kComplex) || op->Is(Opcode::kFft));
      EXPECT_TRUE(is_boundary || !IsComplex(op->type())) << op->name();
    }
  }
}

std::string Applying(const std::string& op, const std::string& shape, bool binary = false) {
  return "ENTRY main { z = " + shape + " parameter(0)  w = " + shape +
         " parameter(1)  ROOT y = " + op + (binary ? "(z, w) }" : "(z) }");
}

Complex At(const std::string& op, Complex z, std::optional<Complex> w = std::nullopt) {
  std::vector<Literal> arguments(2, Literal(Shape(ElementType::kC64)));
  arguments[0].SetComplex(0, z);
  arguments[1].SetComplex(0, w.value_or(0));
  const std::string text = "HloModule m\n" + Applying(op, "c64[]", w.has_value());
  return Results(After(text, FlattenAndSplit), arguments)[0].GetComplex(0);
}

constexpr const char* kFunctions[] = {
    "acos", "acosh",        "asin",     "asinh",       "atanh",
    "cbrt", "cosh",         "cosine",   "exponential", "exponential-minus-one",
    "log",  "log-plus-one", "logistic", "negate",      "rsqrt",
    "sign", "sine",         "sinh",     "sqrt",        "tan",
    "tanh", "exp2",         "log2"};

TEST(SplitComplex, ElementwiseOpsKeepTheirValues) {
  for (const std::string shape : {"c64[53]", "c128[53]"}) {
    for (const char* op : kFunctions) ExpectSplits(Applying(op, shape));
    for (const char* op : {"abs", "real", "imag"}) ExpectSplits(Applying(op, shape));
    for (const char* op :
         {"add", "atan2", "divide", "maximum", "minimum", "multiply", "power", "subtract"}) {
      ExpectSplits(Applying(op, shape, /*binary=*/true));
    }
  }
}

// The interpreter works in long double, where none of these overflows.
TEST(SplitComplex, FunctionsAreAccurateAtEveryMagnitude) {
  std::vector<double> parts;
  for (const double x :
       {0.0, 2e-38, 1e-20, 1e-5, 0.3, 0.999, 1.0, 1.001, 7.0, 25.0, 88.9, 1e5, 2e9, 1e20, 3e38}) {
    parts.insert(parts.end(), {x, -x});
  }
  const auto count = static_cast<int64_t>(parts.size() * parts.size());
  std::vector<Literal> arguments(2, Literal(Shape(ElementType::kC64, {count})));
  for (int64_t i = 0; i < count; ++i) {
    arguments[0].SetComplex(i, {parts[i / parts.size()], parts[i % parts.size()]});
  }
  for (int64_t i = 0; i < count; ++i) arguments[1].CopyElement(i, arguments[0], i * 37 % count);

  const auto expect_accurate = [&](const std::string& op, bool binary) {
    const std::string text =
        "HloModule m\n" + Applying(op, arguments[0].shape().ToString(), binary);
    const Literal got = Results(After(text, FlattenAndSplit), arguments)[0];
    const Literal want = Results(ParseAndVerify(text), arguments)[0];
    for (int64_t i = 0; i < count; ++i) {
      const double magnitude = std::abs(want.GetComplex(i));
      if (!std::isfinite(magnitude)) continue;
      // Even long double cannot hold the angle y * ln(2) there, so there is nothing to compare
      // with.
      if (op == "exp2" && std::abs(arguments[0].GetComplex(i).imag()) > 1e19) continue;
      ASSERT_LE(std::abs(got.GetComplex(i) - want.GetComplex(i)), 1e-6 * magnitude + 1e-37)
          << op << " of " << arguments[0].GetComplex(i) << " is " << got.GetComplex(i) << ", not "
          << want.GetComplex(i);
    }
  };
  for (const char* op : kFunctions) expect_accurate(op, /*binary=*/false);
  expect_accurate("divide", /*binary=*/true);
}

TEST(SplitComplex, ZerosAndInfinitiesHaveTheirLimits) {
  EXPECT_EQ(At("sqrt", {-4, -0.0}), Complex(0, -2));
  EXPECT_EQ(At("sqrt", {-kInfinity, 1}), Complex(0, kInfinity));
  EXPECT_EQ(At("sqrt", {NAN, kInfinity}), Complex(kInfinity, kInfinity));
  EXPECT_EQ(At("exponential", {kInfinity, 0}), Complex(kInfinity, 0));
  EXPECT_EQ(At("exponential", {-kInfinity, kInfinity}), Complex(0, 0));
  EXPECT_EQ(At("log", 0), Complex(-kInfinity, 0));
  EXPECT_EQ(At("tanh", {-kInfinity, kInfinity}), Complex(-1, 0));
  EXPECT_EQ(At("cosine", {0, 200}), Complex(kInfinity, 0));
  EXPECT_EQ(At("atanh", 1), Complex(kInfinity, 0));
  EXPECT_EQ(At("divide", {1, -1}, 0), Complex(kInfinity, -kInfinity));
  EXPECT_EQ(At("divide", {1, 2}, Complex(kInfinity, kInfinity)), Complex(0, 0));
  EXPECT_EQ(At("divide", {kInfinity, kInfinity}, 2), Complex(kInfinity, kInfinity));
  EXPECT_EQ(At("power", 0, 0), Complex(1, 0));
  EXPECT_EQ(At("power", 0, Complex(2, 1)), Complex(0, 0));
}

TEST(SplitComplex, MovementProductsAndConversionsWorkOnParts) {
  ExpectSplits(R"(ENTRY main {
    z = c64[3,5] parameter(0)  i = s32[] parameter(1)  x = f32[5,3] parameter(2)
    fill = c64[] constant((1, -2))  iota = c64[3,5] iota(), iota_dimension=1
    joined = c64[6,5] concatenate(z, iota), dimensions={0}
    padded = c64[9,5] pad(joined, fill), padding=1_2x0_0
    cut = c64[3,5] dynamic-slice(padded, i, i), dynamic_slice_sizes={3,5}
    less = pred[3,5] compare(z, cut), direction=LT  picked = c64[3,5] select(less, z, cut)
    spectrum = c64[3,5] fft(picked), fft_type=FFT, fft_length={5}
    product = c64[3,3] dot(spectrum, z), lhs_contracting_dims={1}, rhs_contracting_dims={1}
    kernel = c64[5,3] convert(x)  filtered = c64[3,3] convolution(z, kernel), dim_labels=bf_io->bf
    wide = c128[3,3] convert(filtered)  re = f64[3,5] convert(z)  nonzero = pred[3,5] convert(cut)
    zeros = f32[5,3] imag(x)
    ROOT t = tuple(product, wide, re, nonzero, zeros)
  })");
}

TEST(SplitComplex, ReducersCombinersAndComparatorsTakeParts) {
  ExpectSplits(R"(
    add { a = c64[] parameter(0)  b = c64[] parameter(1)  ROOT c = c64[] add(a, b) }
    times { a = c64[] parameter(0)  b = c64[] parameter(1)  ROOT c = c64[] multiply(a, b) }
    less {
      a = c64[] parameter(0)  b = c64[] parameter(1)  i = s32[] parameter(2)  j = s32[] parameter(3)
      x = f32[] imag(a)  y = f32[] imag(b)  ROOT c = pred[] compare(x, y), direction=LT
    }
    ENTRY main {
      z = c64[7] parameter(0)  i = s32[7] parameter(1)
      zero = c64[] constant((0, 0))  one = c64[] constant((1, 0))
      sum = c64[] reduce(z, zero), dimensions={0}, to_apply=add
      product = c64[] reduce(z, one), dimensions={0}, to_apply=times
      windows = c64[5] reduce-window(z, one), window={size=3}, to_apply=times
      scattered = c64[7] scatter(z, i, z), update_window_dims={}, inserted_window_dims={0},
          scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=times
      sorted = (c64[7], s32[7]) sort(z, i), dimensions={0}, to_apply=less
      ROOT t = tuple(sum, product, windows, scattered, sorted)
    })");
}

TEST(SplitComplex, LoopsAndBranchesCarryParts) {
  ExpectSplits(R"(
    square { z = c64[3] parameter(0)  ROOT y = c64[3] multiply(z, z) }
    flip { z = c64[3] parameter(0)  ROOT y = c64[3] reverse(z), dimensions={0} }
    more {
      s = (c64[3], s32[]) parameter(0)  i = s32[] get-tuple-element(s), index=1
      n = s32[] constant(3)  ROOT c = pred[] compare(i, n), direction=LT
    }
    step {
      s = (c64[3], s32[]) parameter(0)  z = c64[3] get-tuple-element(s), index=0
      i = s32[] get-tuple-element(s), index=1  one = s32[] constant(1)  next = s32[] add(i, one)
      y = c64[3] conditional(i, z, z), branch_computations={square, flip}
      ROOT t = (c64[3], s32[]) tuple(y, next)
    }
    ENTRY main {
      z = c64[3] parameter(0)  zero = s32[] constant(0)  s = (c64[3], s32[]) tuple(z, zero)
      kept = (c64[3], s32[]) opt-barrier(s)
      ROOT w = (c64[3], s32[]) while(kept), condition=more, body=step
    })");
}

}  // namespace
}  // namespace hlo2cpp::expansion_testing
