#include "compiler/hlo/graph/literal.h"

#include <cmath>

#include "gtest/gtest.h"

namespace hlo2cpp {
namespace {

TEST(NarrowFloats, HaveTheirFormatsExtremes) {
  EXPECT_EQ(DecodeFloat(ElementType::kF16, 0x7bff), 65504);
  EXPECT_EQ(DecodeFloat(ElementType::kF16, 1), 0x1p-24);
  EXPECT_EQ(DecodeFloat(ElementType::kBF16, 0x7f7f), 0x1.fep127);
  EXPECT_EQ(DecodeFloat(ElementType::kBF16, 1), 0x1p-133);
  EXPECT_EQ(DecodeFloat(ElementType::kF8E5M2, 0x7b), 57344);
  EXPECT_EQ(DecodeFloat(ElementType::kF8E4M3FN, 0xfe), -448);
  EXPECT_EQ(DecodeFloat(ElementType::kF8E4M3FN, 1), 0x1p-9);
}

TEST(NarrowFloats, OverflowToInfinityOrElseNan) {
  EXPECT_EQ(EncodeFloat(ElementType::kF16, 65519), 0x7bff);
  EXPECT_EQ(EncodeFloat(ElementType::kF16, 65520), 0x7c00);
  EXPECT_EQ(EncodeFloat(ElementType::kBF16, -1e300), 0xff80);
  EXPECT_EQ(EncodeFloat(ElementType::kF8E4M3FN, 464), 0x7e);
  EXPECT_TRUE(
      std::isnan(DecodeFloat(ElementType::kF8E4M3FN, EncodeFloat(ElementType::kF8E4M3FN, 465))));
}

TEST(NarrowFloats, RoundToNearestWithTiesToEven) {
  for (const ElementType type :
       {ElementType::kF8E4M3FN, ElementType::kF8E5M2, ElementType::kF16, ElementType::kBF16}) {
    for (uint64_t bits = 0; std::isfinite(DecodeFloat(type, bits + 1)); ++bits) {
      const double value = DecodeFloat(type, bits);
      const double tie = (value + DecodeFloat(type, bits + 1)) / 2;
      ASSERT_EQ(EncodeFloat(type, -value), bits | uint64_t{1} << (BitWidth(type) - 1));
      ASSERT_EQ(EncodeFloat(type, std::nextafter(tie, 0)), bits);
      ASSERT_EQ(EncodeFloat(type, tie), bits + bits % 2);
      ASSERT_EQ(EncodeFloat(type, std::nextafter(tie, HUGE_VAL)), bits + 1);
    }
  }
}

TEST(Literal, KeepsNarrowIntegersInTheLowBits) {
  const Literal literal = Literal::Scalar(ElementType::kS4, -3);
  EXPECT_EQ(literal.bytes()[0], 0x0d);
  EXPECT_EQ(literal.GetInteger(0), -3);
}

}  // namespace
}  // namespace hlo2cpp
