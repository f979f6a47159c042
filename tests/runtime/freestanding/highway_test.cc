// Where plain C++ would not do what a vector does. The end-to-end tests cover the rest.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "runtime/freestanding/highway.h"

namespace hlo2cpp::runtime::hwy::one_lane {
namespace {

TEST(OneLane, IntegersWrapOrSaturateAtTheirOwnWidth) {
  const Simd<uint16_t> u16;
  const Simd<int8_t> s8;
  EXPECT_EQ(GetLane(Mul(Set(u16, 65535), Set(u16, 65535))), 1);
  EXPECT_EQ(GetLane(AverageRound(Set(u16, 65535), Set(u16, 65534))), 65535);
  EXPECT_EQ(GetLane(SaturatedSub(Set(u16, 1), Set(u16, 2))), 0);
  EXPECT_EQ(GetLane(SaturatedAdd(Set(s8, -100), Set(s8, -100))), -128);
  EXPECT_EQ(GetLane(Neg(Set(s8, -128))), -128);
  EXPECT_EQ(GetLane(PopulationCount(Set(s8, -1))), 8);
}

TEST(OneLane, FloatsKeepTheSignOfZero) {
  const Simd<float> d;
  EXPECT_TRUE(std::signbit(GetLane(Neg(Zero(d)))));
  EXPECT_FALSE(std::signbit(GetLane(Abs(Set(d, -0.0F)))));
  EXPECT_EQ(GetLane(CopySign(Set(d, 2), Set(d, -0.0F))), -2);
}

}  // namespace
}  // namespace hlo2cpp::runtime::hwy::one_lane
