// The simplifier's rules, and the choice of instructions after them.
#include <cmath>
#include <string>

#include "llvm/ADT/StringExtras.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp {
namespace {

// The ops that are left of an entry with this body, apart from its leaves and its root tuple.
std::string OpsLeft(const std::string& body) {
  const Module module = Optimized(
      "add { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(a, b) }"
      "ENTRY main {" +
      body + "}");
  std::vector<llvm::StringRef> names;
  for (const auto& op : module.entry->instructions) {
    if (op->Is(Opcode::kParameter) || op->Is(Opcode::kConstant) || op->Is(Opcode::kTuple)) continue;
    names.push_back(Name(op->opcode));
  }
  return llvm::join(names, " ");
}

std::string WithConstant(const std::string& type, const std::string& op, const std::string& value) {
  return OpsLeft("x = " + type + "[] parameter(0) c = " + type + "[] constant(" + value +
                 ") y = " + op + "(x, c)");
}

TEST(Simplify, OnlyExactIdentitiesAreUsed) {
  EXPECT_EQ(WithConstant("f32", "add", "0"), "add");
  EXPECT_EQ(WithConstant("f32", "add", "-0.0"), "");
  EXPECT_EQ(WithConstant("s32", "add", "0"), "");
  EXPECT_EQ(WithConstant("f32", "multiply", "0"), "multiply");
  EXPECT_EQ(WithConstant("f32", "multiply", "1"), "");
  EXPECT_EQ(WithConstant("f32", "maximum", "-inf"), "");
  EXPECT_EQ(WithConstant("bf16", "divide", "-8"), "multiply");
  EXPECT_EQ(WithConstant("bf16", "divide", "3"), "divide");
  EXPECT_EQ(WithConstant("f16", "divide", "32768"), "divide");  // Its reciprocal is denormal.
}

TEST(Simplify, ReshapesAndBroadcastsCollapse) {
  EXPECT_EQ(OpsLeft(R"(
    x = f32[5] parameter(0)
    a = f32[1,5] reshape(x)
    b = f32[3,1,5] broadcast(a), dimensions={1,2}
    c = f32[3,5] reshape(b)
    d = f32[3,7,5] broadcast(c), dimensions={0,2}
    e = f32[5,3,7] transpose(d), dimensions={2,0,1}
    f = f32[5,21] reshape(e))"),
            "broadcast");
}

TEST(Simplify, ElementwiseOpsComeBeforeBroadcasts) {
  EXPECT_EQ(OpsLeft(R"(
    x = f32[5] parameter(0)
    b = f32[3,5] broadcast(x), dimensions={1}
    i = f32[3,5] iota(), iota_dimension=1
    y = f32[3,5] add(b, i))"),
            "iota add broadcast");
}

TEST(Simplify, ExactRoundTripsVanish) {
  const auto trip = [](const std::string& from, const std::string& via) {
    return OpsLeft("x = " + from + "[7] parameter(0) a = " + via + "[7] convert(x)" +
                   " b = slice(a), slice={[1:4]} c = " + from + "[3] convert(b)");
  };
  EXPECT_EQ(trip("bf16", "f32"), "slice");
  EXPECT_EQ(trip("s8", "f16"), "slice");
  EXPECT_EQ(trip("f32", "bf16"), "convert slice convert");
  EXPECT_EQ(trip("s32", "f32"), "convert slice convert");
}

TEST(Simplify, OneIndexIsADynamicSliceOrUpdate) {
  EXPECT_EQ(OpsLeft(R"(
    x = f32[7,5] parameter(0)
    i = s32[] parameter(1)
    y = f32[1,5] gather(x, i), offset_dims={0,1}, collapsed_slice_dims={}, start_index_map={0},
        index_vector_dim=0, slice_sizes={1,5})"),
            "dynamic-slice");
  const auto scatter = [](const std::string& index) {
    return OpsLeft("x = f32[3,67] parameter(0) u = f32[67] parameter(1) i = s32[] " + index + R"(
      y = f32[3,67] scatter(x, i, u), update_window_dims={0}, inserted_window_dims={0},
          scatter_dims_to_operand_dims={0}, index_vector_dim=0, to_apply=add)");
  };
  EXPECT_THAT(scatter("parameter(2)"), testing::EndsWith("select dynamic-update-slice"));
  EXPECT_EQ(scatter("constant(2)"), "slice reshape add dynamic-update-slice");
}

TEST(Simplify, FoldsOnlyWhatIsExactAndDoesNotGrow) {
  EXPECT_EQ(OpsLeft("c = f32[3] constant({1, 2, 3}) y = f32[3] sqrt(c)"), "");
  EXPECT_EQ(OpsLeft("c = f32[3] constant({1, 2, 3}) y = f32[3] sine(c)"), "sine");
  EXPECT_EQ(OpsLeft("c = f32[] constant(1e-20) y = f32[] multiply(c, c)"), "multiply");
  EXPECT_EQ(OpsLeft("i = s32[63] iota(), iota_dimension=0 y = multiply(i, i)"), "");
  EXPECT_EQ(OpsLeft("i = s32[65] iota(), iota_dimension=0 y = multiply(i, i)"), "iota multiply");
  EXPECT_EQ(OpsLeft("c = f32[3] constant({2, 2, 2})"), "broadcast");
}

TEST(Simplify, HalfIntegerPowersOfWideFloatsUseTheSquareRoot) {
  const auto powers_left = [](const std::string& type, const std::string& exponent) {
    return Count(Optimized("ENTRY main { x = " + type + "[] parameter(0)  c = " + type +
                           "[] constant(" + exponent + ")  y = " + type + "[] power(x, c) }"),
                 Opcode::kPower);
  };
  for (const char* exponent : {"0.5", "-0.5", "1.5", "-1.5"}) {
    EXPECT_EQ(powers_left("f64", exponent), 0);
    EXPECT_EQ(powers_left("f16", exponent), 1);
  }
  EXPECT_EQ(powers_left("f64", "2.5"), 1);
}

TEST(InvertComparisons, GivesTheSameAnswersAroundEachThreshold) {
  struct Case {
    const char* function;
    Opcode opcode;
    float threshold;  // Roughly.
  };
  for (const auto [function, opcode, threshold] :
       {Case{"sqrt(x)", Opcode::kSqrt, 1.7F * 1.7F},
        Case{"divide(x, k)", Opcode::kDivide, 1.7F * 3},
        Case{"multiply(x, k)", Opcode::kMultiply, 1.7F / 3},
        Case{"add(x, k)", Opcode::kAdd, -1.3F}}) {
    Literal x{Shape(ElementType::kF32, {18})};
    float near = threshold;
    for (int i = 0; i < 6; ++i) near = std::nextafter(near, -9.0F);
    for (int i = 0; i < 13; ++i, near = std::nextafter(near, 9.0F)) x.SetFloat(i, near);
    int place = 13;
    for (const float special : {-1.0F, -0.0F, NAN, INFINITY, -INFINITY})
      x.SetFloat(place++, special);
    for (const char* direction : {"LT", "LE", "GT", "GE"}) {
      const std::string hlo = std::string(R"(ENTRY main {
        x = f32[18] parameter(0)
        c = f32[] constant(1.7)
        bound = f32[18] broadcast(c), dimensions={}
        three = f32[] constant(3)
        k = f32[18] broadcast(three), dimensions={}
        f = )") + function +
                              " y = pred[18] compare(f, bound), direction=" + direction + "}";
      const Module module = Optimized(hlo);
      EXPECT_EQ(Count(module, opcode), 0) << function;
      EXPECT_TRUE(SameValues(module, ParseAndVerify(hlo), x)) << function << direction;
    }
  }
}

TEST(InvertComparisons, MagnitudeNeedsNoRoot) {
  EXPECT_EQ(OpsLeft(R"(
    z = c64[] parameter(0)
    c = f32[] constant(1.5)
    m = f32[] abs(z)
    y = pred[] compare(m, c), direction=GT)"),
            "real imag multiply multiply add compare");
}

}  // namespace
}  // namespace hlo2cpp
