#include <gtest/gtest.h>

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

// The taps along the first dimension, once a 3 by 4 input under this padding is optimised.
int64_t TapsWithPadding(const std::string& padding, const std::string& outputs) {
  const Module module = Optimized(R"(ENTRY main {
    x = f32[2,5,3,4] parameter(0)
    w = f32[2,7,8,9] parameter(1)
    ROOT y = f32[7,5,)" + outputs +
                                  R"(] convolution(x, w), dim_labels=fb01_io01->fb01,
        window={size=8x9 lhs_dilate=2x2 pad=)" +
                                  padding + "}}");
  return FindAll(module, Opcode::kConvolution).at(0)->Get<ConvolutionDims>().window.dims[0].size;
}

TEST(SwapConvolutionOperands, AWindowThatCoversTheWholeInputBecomesTheInput) {
  EXPECT_EQ(TapsWithPadding("3_3x2_2", "4,3"), 3);
  EXPECT_EQ(TapsWithPadding("3_2x1_2", "3,2"), 3);
  EXPECT_EQ(TapsWithPadding("4_3x2_2", "5,3"), 8);
}

}  // namespace
}  // namespace hlo2cpp
