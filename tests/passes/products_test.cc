#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "tests/passes/pass_test_util.h"

namespace hlo2cpp {
namespace {

TEST(FoldIntoDots, TransposedOperandsBecomeDimensionNumbers) {
  const Module module = Optimized(R"(ENTRY main {
    x = f32[5,2,3] parameter(0)
    w = f32[7,5,2] parameter(1)
    xt = f32[2,3,5] transpose(x), dimensions={1,2,0}
    wt = f32[2,5,7] transpose(w), dimensions={2,1,0}
    ROOT y = f32[2,3,7] dot(xt, wt), lhs_batch_dims={0}, rhs_batch_dims={0},
        lhs_contracting_dims={2}, rhs_contracting_dims={1}
  })");
  EXPECT_EQ(Count(module, Opcode::kTranspose), 0U);
}

TEST(FoldIntoDots, ATransposedResultSwapsTheOperands) {
  const Module module = Optimized(R"(ENTRY main {
    x = f32[3,2,5] parameter(0)
    w = f32[5,7] parameter(1)
    y = f32[3,2,7] dot(x, w), lhs_contracting_dims={2}, rhs_contracting_dims={0}
    ROOT yt = f32[7,3,2] transpose(y), dimensions={2,0,1}
  })");
  EXPECT_EQ(Count(module, Opcode::kTranspose), 0U);
  EXPECT_EQ(Count(module, Opcode::kDot), 1U);
}

// The opcode of the right operand of the dot, once weights scaled along `dim` are optimised.
Opcode WeightsScaledAlong(const std::string& dim) {
  const Module module = Optimized(R"(ENTRY main {
    x = f32[3,11] parameter(0)
    w = s8[11,11] parameter(1)
    scale = f32[11] parameter(2)
    wide = f32[11,11] convert(w)
    scales = f32[11,11] broadcast(scale), dimensions={)" +
                                  dim + R"(}
    weights = f32[11,11] multiply(scales, wide)
    ROOT y = f32[3,11] dot(x, weights), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })");
  return FindAll(module, Opcode::kDot)[0]->operand(1)->opcode;
}

TEST(FoldIntoDots, AScaleMovesToTheResultOnlyIfItIsConstantAlongTheSum) {
  EXPECT_EQ(WeightsScaledAlong("1"), Opcode::kConvert);
  EXPECT_EQ(WeightsScaledAlong("0"), Opcode::kMultiply);
}

TEST(FoldIntoDots, AScaleStaysWhereTheSumsWouldOverflowWithoutIt) {
  const Module module = Optimized(R"(ENTRY main {
    x = f8e4m3fn[1,2] constant({{8, 4}})
    w = s8[2,2] parameter(0)
    wide = f8e4m3fn[2,2] convert(w)
    scale = f8e4m3fn[] constant(0.125)  scales = f8e4m3fn[2,2] broadcast(scale), dimensions={}
    weights = multiply(wide, scales)
    ROOT y = dot(x, weights), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })");
  Literal weights(Shape(ElementType::kS8, {2, 2}));
  for (int64_t i = 0; i < weights.size(); ++i) weights.SetBits(i, 64);
  EXPECT_THAT(Numbers(Results(module, weights)[0]), testing::ElementsAre(96, 96));
}

// The taps along the first dimension, once a 3 by 4 input under this padding is optimised.
int64_t TapsWithPadding(const std::string& padding, const std::string& outputs) {
  const Module module = Optimized(R"(ENTRY main {
    x = f32[2,5,3,4] parameter(0)
    w = f32[2,7,8,9] parameter(1)
    ROOT y = f32[7,5,)" + outputs +
                                  R"(] convolution(x, w), dim_labels=fb01_io01->fb01,
        window={size=8x9 lhs_dilate=2x2 pad=)" +
                                  padding + "}}");
  return FindAll(module, Opcode::kConvolution)
      .at(0)
      ->Get<ConvolutionDims>()
      .window.dims[0]
      .size.value();
}

TEST(SwapConvolutionOperands, AWindowThatCoversTheWholeInputBecomesTheInput) {
  EXPECT_EQ(TapsWithPadding("3_3x2_2", "4,3"), 3);
  EXPECT_EQ(TapsWithPadding("3_2x1_2", "3,2"), 3);
  EXPECT_EQ(TapsWithPadding("4_3x2_2", "5,3"), 8);
}

// The length of the input that a convolution reads, of 205 with taps this far apart.
int64_t InputOfDilated(int dilation) {
  const Module module = Optimized(R"(ENTRY main {
    x = f32[1,2,205] parameter(0)
    w = f32[3,2,3] parameter(1)
    ROOT y = convolution(x, w), dim_labels=bf0_oi0->bf0, window={size=3 stride=2 rhs_dilate=)" +
                                  std::to_string(dilation) + "}}");
  return FindAll(module, Opcode::kConvolution).at(0)->operand(0)->shape.dim(2).value();
}

TEST(SkipBetweenTaps, AFewOutputsReadOnlyWhatTheirTapsReach) {
  EXPECT_EQ(InputOfDilated(100), 15);
  EXPECT_EQ(InputOfDilated(30), 205);
}

// Each of 29 results is a weighted sum of the inputs that lie this near twice its position.
std::string Resize(int radius) {
  return R"(ENTRY main {
    x = f32[3,101,7] parameter(0)
    from = f32[101,29] iota(), iota_dimension=0
    to = f32[101,29] iota(), iota_dimension=1
    centre = add(to, to)  offset = subtract(from, centre)  distance = abs(offset)
    zero = f32[] constant(0)  zeros = f32[101,29] broadcast(zero), dimensions={}
    radius = f32[] constant()" +
         std::to_string(radius) + R"()  radii = f32[101,29] broadcast(radius), dimensions={}
    slope = subtract(radii, distance)  weights = maximum(slope, zeros)
    ROOT y = f32[3,7,29] dot(x, weights), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })";
}

int64_t DepthOfOnlyDot(const Module& module) {
  const std::vector<const Instruction*> dots = FindAll(module, Opcode::kDot);
  EXPECT_EQ(dots.size(), 1U);
  return dots.at(0)->operand(0)->shape.dim(dots[0]->Get<DotDims>().lhs_contracting[0]).value();
}

TEST(BandedProducts, OnlyANarrowBandIsWorthItsWindows) {
  EXPECT_EQ(DepthOfOnlyDot(Optimized(Resize(3))), 27);
  EXPECT_EQ(DepthOfOnlyDot(Optimized(Resize(30))), 101);
}

TEST(BandedProducts, ZerosOutsideTheWindowStillMakeNaNOfAnInfinity) {
  const Module module = Optimized(Resize(3));
  for (const int64_t row : {0, 21, 22, 24, 26, 27, 58, 100}) {
    std::vector<Literal> arguments = RandomArguments(module, 1);
    arguments[0].SetFloat((101 + row) * 7 + 2, -INFINITY);
    arguments[0].SetFloat(row * 7, NAN);
    EXPECT_TRUE(SameValues(module, ParseAndVerify(Resize(3)), arguments)) << row;
  }
}

// A recurrent layer over this many of its 41 inputs.
Module RecurrenceOf(int trips) {
  const std::string state = R"(s = (s32[], f32[19], f32[41,11], f32[30,19]) parameter(0)
    i = get-tuple-element(s), index=0
  )";
  return Optimized("more {" + state + "n = s32[] constant(" + std::to_string(trips) + R"()
    ROOT r = compare(i, n), direction=LT
  }
  step {)" + state + R"(h = get-tuple-element(s), index=1
    xs = get-tuple-element(s), index=2  w = get-tuple-element(s), index=3
    zero = s32[] constant(0)  one = s32[] constant(1)  next = add(i, one)
    row = f32[1,11] dynamic-slice(xs, i, zero), dynamic_slice_sizes={1,11}
    x = f32[11] reshape(row)
    small = tanh(h)
    both = concatenate(x, small), dimensions={0}
    y = dot(both, w), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    tenth = f32[] constant(0.1)  tenths = f32[19] broadcast(tenth), dimensions={}
    damped = multiply(y, tenths)
    ROOT r = tuple(next, damped, xs, w)
  }
  ENTRY main {
    h = f32[19] parameter(0)  xs = f32[41,11] parameter(1)  w = f32[30,19] parameter(2)
    zero = s32[] constant(0)
    first = tuple(zero, h, xs, w)
    last = while(first), condition=more, body=step
    ROOT y = get-tuple-element(last), index=1
  })",
                   /*tolerance_factor=*/4);
}

bool EntryHasADot(const Module& module) {
  return llvm::any_of(module.entry->instructions,
                      [](const auto& op) { return op->Is(Opcode::kDot); });
}

TEST(LookupProducts, ALoopsInputsAreMultipliedAheadIfItReadsThemAll) {
  EXPECT_TRUE(EntryHasADot(RecurrenceOf(41)));
  EXPECT_FALSE(EntryHasADot(RecurrenceOf(35)));
}

// The rows that are multiplied, if so many are gathered from 21.
int64_t RowsMultiplied(int gathered) {
  const std::string count = std::to_string(gathered);
  const Module module = Optimized(R"(ENTRY main {
    nodes = f32[13,21] parameter(0)
    w = f32[13,37] parameter(1)
    senders = s32[)" + count + R"(] parameter(2)
    rows = f32[13,)" + count + R"(] gather(nodes, senders), offset_dims={0},
        collapsed_slice_dims={1}, start_index_map={1}, index_vector_dim=1, slice_sizes={13,1}
    ROOT y = dot(w, rows), lhs_contracting_dims={0}, rhs_contracting_dims={0}
  })");
  return FindAll(module, Opcode::kDot).at(0)->shape.element_count().value() / 37;
}

TEST(LookupProducts, RowsThatAreGatheredOftenAreMultipliedOnce) {
  EXPECT_EQ(RowsMultiplied(50), 21);
  EXPECT_EQ(RowsMultiplied(23), 23);
}

}  // namespace
}  // namespace hlo2cpp
