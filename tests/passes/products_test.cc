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

}  // namespace
}  // namespace hlo2cpp
