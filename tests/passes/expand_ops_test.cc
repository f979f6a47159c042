#include "compiler/passes/normalize/expand_ops.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <string>

#include "compiler/passes/normalize/expand_bitcasts.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp::expansion_testing {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr char kCallees[] = R"(
  add { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] add(a, b) }
  ge { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = pred[] compare(a, b), direction=GE }
  mix {
    a = f32[] parameter(0)  b = s32[] parameter(1)  two = f32[] constant(2)
    c = f32[] convert(b)  ROOT d = f32[] clamp(a, c, two)
  })";

std::string Entry(const std::string& body) {
  return std::string("HloModule m") + kCallees + "\nENTRY main {\n" + body + "\n}";
}

bool Expand(Module& module) {
  ExpandBitcasts(module);
  return ExpandOps(module);
}

void ExpectExpands(Opcode gone, const std::string& body, double tolerance_factor = 0) {
  EXPECT_THAT(FindAll(Checked(Entry(body), Expand, tolerance_factor), gone), IsEmpty());
}

std::vector<double> Expanded(const std::string& body) {
  return Numbers(Results(After(Entry(body), Expand))[0]);
}

// Expands the module, and stands a seeded generator in for the instance's.
std::vector<double> Drawn(const std::string& body) {
  std::mt19937_64 random(1);
  const auto draw = [&](Builder& b, Instruction& call) -> Instruction* {
    if (!call.Is(Opcode::kCustomCall)) return nullptr;
    EXPECT_TRUE(call.Get<CustomCall>().has_side_effect);
    Literal bits(call.shape);
    for (int64_t i = 0; i < bits.size(); ++i) bits.SetBits(i, random());
    return b.Constant(bits);
  };
  Module module = After(Entry(body), Expand);
  Rewrite(module, draw);
  return Numbers(Results(module)[0]);
}

TEST(ExpandOps, BitcastsFollowTheLayoutsOfReplacedOperands) {
  ExpectExpands(Opcode::kBitcast, R"(
    x = f32[2,3,5]{2,1,0} parameter(0)
    c = f32[2,3,5]{0,2,1} copy(x)
    y = f32[5,3,2]{1,0,2} bitcast(c)
    ROOT z = s32[10,3]{0,1} bitcast(y))");
}

TEST(ExpandOps, BitcastConvertPutsLowBitsFirst) {
  EXPECT_THAT(Expanded("x = u32[] constant(67305985)  ROOT y = u8[4] bitcast-convert(x)"),
              ElementsAre(1, 2, 3, 4));
  const Module module = Checked(Entry(R"(
    x = f32[3,2] parameter(0)  z = c64[3,2] parameter(1)
    wide = s64[3] bitcast-convert(x)  narrow = s4[3,2,8] bitcast-convert(x)
    back = f16[3,2,2] bitcast-convert(x)  w = c128[3] bitcast-convert(z)
    ROOT t = tuple(wide, narrow, back, w))"),
                                Expand);
  for (const Instruction* convert : FindAll(module, Opcode::kBitcastConvert)) {
    EXPECT_EQ(BitWidth(convert->type()), BitWidth(convert->operand(0)->type()));
  }
}

TEST(ExpandOps, ScalarOperandsAreBroadcast) {
  const Module module = Checked(Entry(R"(
    x = f32[7] parameter(0)  low = f32[] parameter(1)  high = f32[7] parameter(2)
    p = pred[] parameter(3)  c = f32[7] clamp(low, x, high)  ROOT s = f32[7] select(p, c, x))"),
                                Expand);
  EXPECT_THAT(FindAll(module, Opcode::kClamp), IsEmpty());
  EXPECT_EQ(module.entry->root->operand(0)->shape.rank(), 1);
}

TEST(ExpandOps, TotalOrderRanksZerosAndNaNs) {
  for (const std::string type : {"f8e5m2", "bf16", "f32", "f64"}) {
    EXPECT_THAT(Expanded("x = " + type + "[7] constant({-nan, -inf, -2, -0.0, inf, 0, nan})  y = " +
                         type + "[7] constant({-inf, -2, -1, 0, nan, -0.0, nan})" +
                         "  ROOT c = pred[7] compare(x, y), direction=LT, type=TOTALORDER"),
                ElementsAre(1, 1, 1, 1, 1, 0, 0));
  }
}

TEST(ExpandOps, MapBecomesElementwiseOps) {
  ExpectExpands(Opcode::kMap, R"(
    x = f32[3,5] parameter(0)  i = s32[3,5] parameter(1)
    ROOT y = f32[3,5] map(x, i), dimensions={0,1}, to_apply=mix)");
}

TEST(ExpandOps, CollectivesAndCopiesOnOneDevicePassTheirOperandsOn) {
  const Module module = Checked(Entry(R"(
    x = f32[3] parameter(0)  y = f32[5] parameter(1)
    r = (f32[3], f32[5]) all-reduce(x, y), replica_groups={}, to_apply=add
    gs = (f32[3], f32[3]) all-gather-start(x), replica_groups={}, dimensions={0}
    g = f32[3] all-gather-done(gs)
    cs = (f32[3], f32[3], u32[]) copy-start(g)  c = f32[3] copy-done(cs)
    s = f32[3] custom-call(c), custom_call_target="Sharding"
    none = f32[3] collective-permute(x), source_target_pairs={}
    id = u32[] replica-id()  n = s32[] get-dimension-size(y), dimensions={0}
    ROOT t = tuple(r, s, none, id, n))"),
                                Expand);
  EXPECT_EQ(module.entry->root->operand(1), module.entry->parameters[0]);
}

TEST(ExpandOps, BatchNormBecomesSums) {
  const std::string inputs = R"(
    x = f32[3,5,7] parameter(0)  g = f32[3,5,7] parameter(1)  scale = f32[5] parameter(2)
    offset = f32[5] parameter(3)  mean = f32[5] parameter(4)  v = f32[5] parameter(5)
    variance = f32[5] abs(v)  ROOT y = )";
  const std::string attributes = ", epsilon=0.01, feature_index=1";
  ExpectExpands(
      Opcode::kBatchNormInference,
      inputs + "f32[3,5,7] batch-norm-inference(x, scale, offset, mean, variance)" + attributes, 1);
  ExpectExpands(
      Opcode::kBatchNormTraining,
      inputs + "(f32[3,5,7], f32[5], f32[5]) batch-norm-training(x, scale, offset)" + attributes,
      1);
  ExpectExpands(Opcode::kBatchNormGrad,
                inputs +
                    "(f32[3,5,7], f32[5], f32[5]) batch-norm-grad(x, scale, mean, variance, g)" +
                    attributes,
                1);
}

TEST(ExpandOps, SelectAndScatterNeverSelectsPadding) {
  EXPECT_THAT(Expanded(R"(
    x = f32[3] constant({-3, -1, -1})  s = f32[5] constant({1, 2, 4, 8, 16})  z = f32[] constant(0)
    ROOT y = f32[3] select-and-scatter(x, s, z), window={size=2 pad=2_1}, select=ge, scatter=add)"),
              ElementsAre(2, 12, 16));
  ExpectExpands(Opcode::kSelectAndScatter, R"(
    x = f32[5,7] parameter(0)  s = f32[3,3] parameter(1)  z = f32[] constant(0)
    ROOT y = f32[5,7] select-and-scatter(x, s, z), window={size=3x2 stride=2x3 pad=1_1x0_1},
        select=ge, scatter=add)",
                1);
}

TEST(ExpandOps, SelectAndScatterScattersOnlyIfManyWindowsOverlap) {
  const auto scatters = [](const std::string& source, const std::string& window) {
    const Module module = Checked(R"(
      ge { a = s32[] parameter(0) b = s32[] parameter(1) ROOT c = compare(a, b), direction=GE }
      add { a = s32[] parameter(0) b = s32[] parameter(1) ROOT c = add(a, b) }
      ENTRY main {
        x = s32[7,9] parameter(0)  z = s32[] constant(3)  s = s32)" +
                                      source + R"( parameter(1)
        ROOT y = s32[7,9] select-and-scatter(x, s, z), select=ge, scatter=add, window=)" +
                                      window + "}",
                                  ExpandOps);
    return Count(module, Opcode::kScatter) != 0;
  };
  EXPECT_FALSE(scatters("[3,4]", "{size=2x2 stride=2x2}"));
  EXPECT_FALSE(scatters("[4,5]", "{size=3x3 stride=2x2 pad=1_1x1_1}"));
  EXPECT_FALSE(scatters("[2,3]", "{size=2x1 stride=3x4}"));
  EXPECT_TRUE(scatters("[5,7]", "{size=3x3}"));
}

TEST(ExpandOps, CublasProductsApplyTheirEpilogues) {
  for (const std::string epilogue : {"BIAS", "BIAS_RELU", "BIAS_GELU", "BIAS_SILU"}) {
    ExpectExpands(Opcode::kCustomCall,
                  R"(
      a = f32[3,5] parameter(0)  b = f32[7,5] parameter(1)  c = f32[3,7] parameter(2)
      bias = f32[7] parameter(3)
      t = (f32[3,7], s8[16]) custom-call(a, b, c, bias), custom_call_target="__cublas$lt$matmul",
          backend_config={"gemm_backend_config":{"alpha_real":0.5,"beta":2,"epilogue":")" +
                      epilogue +
                      R"(","dot_dimension_numbers":{"lhs_contracting_dimensions":["1"],
          "rhs_contracting_dimensions":["1"]}}}
      ROOT y = f32[3,7] get-tuple-element(t), index=0)",
                  1);
  }
}

TEST(ExpandOps, SparseProductsSkipEmptyRowsAndSpareEntries) {
  EXPECT_THAT(Expanded(R"(
    values = f32[4] constant({2, 3, 5, 100})  starts = s32[5] constant({0, 0, 2, 2, 3})
    columns = s32[4] constant({0, 2, 1, 0})  x = f32[3,2] constant({{1, 2}, {3, 4}, {5, 6}})
    ROOT y = f32[4,2] custom-call(values, starts, columns, x),
        custom_call_target="cpu_csr_sparse_dense_ffi")"),
              ElementsAre(0, 0, 17, 22, 0, 0, 15, 20));
}

TEST(ExpandOps, TheTopKCallBecomesTheOpcode) {
  ExpectExpands(Opcode::kCustomCall, R"(
    x = f32[3,11] parameter(0)
    ROOT y = (f32[3,4], s32[3,4]) custom-call(x), custom_call_target="TopK")");
}

TEST(ExpandOps, RoutinesGetTheTypesThatTheRuntimeHas) {
  const Module module = Checked(Entry(R"(
    a = f16[2,2] constant({{2, 0}, {1, 4}})  b = f16[2,3] parameter(0)  state = u64[2] parameter(1)
    x = f16[2,3] triangular-solve(a, b), left_side=true, lower=true, transpose_a=NO_TRANSPOSE
    bits = (u64[2], s8[3,5]) rng-bit-generator(state), algorithm=rng_three_fry
    ROOT t = tuple(x, bits))"),
                                Expand, 1);
  EXPECT_EQ(FindAll(module, Opcode::kTriangularSolve).at(0)->type(), ElementType::kF32);
  EXPECT_EQ(FindAll(module, Opcode::kRngBitGenerator).at(0)->shape.ToString(),
            "(u64[2], u32[3,5])");
}

TEST(ExpandOps, UniformNumbersFillTheirHalfOpenRange) {
  for (const std::string type : {"s8", "s64", "bf16", "f32", "f64"}) {
    const std::vector<double> numbers =
        Drawn("a = " + type + "[] constant(-3)  b = " + type + "[] constant(5)  ROOT r = " + type +
              "[2001] rng(a, b), distribution=rng_uniform");
    std::vector<int> counts(8);
    for (const double number : numbers) ++counts.at(static_cast<size_t>(std::floor(number) + 3));
    EXPECT_THAT(counts, testing::Each(testing::AllOf(testing::Gt(190), testing::Lt(310)))) << type;
  }
}

TEST(ExpandOps, NormalNumbersHaveTheirMeanAndDeviation) {
  double sum = 0;
  double squares = 0;
  for (const double number : Drawn(R"(mean = f32[] constant(3)  deviation = f32[] constant(2)
      ROOT r = f32[4001] rng(mean, deviation), distribution=rng_normal)")) {
    sum += number;
    squares += (number - 3) * (number - 3);
  }
  EXPECT_NEAR(sum / 4001, 3, 0.13);  // Four standard errors.
  EXPECT_NEAR(squares / 4001, 4, 0.36);
}

}  // namespace
}  // namespace hlo2cpp::expansion_testing
