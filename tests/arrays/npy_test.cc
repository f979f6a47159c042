#include "compiler/arrays/npy.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/hlo/graph/diagnostic.h"
#include "tests/support/damage.h"
#include "tests/support/npy_bytes.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using namespace std::string_literals;

std::vector<uint8_t> NpyValues(const std::string& bytes, const Shape& shape) {
  return llvm::cantFail(ParseNpy(bytes, shape)).bytes().vec();
}

std::string NpyRefusal(const std::string& bytes, const Shape& shape) {
  return MessageOf(ParseNpy(bytes, shape).takeError());
}

TEST(Npy, ReadsEitherOrderOfDimensions) {
  const Shape shape(ElementType::kU8, {2, 3});
  EXPECT_THAT(NpyValues(NpyBytes("|u1", "(2, 3)", "\1\2\3\4\5\6"), shape),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(NpyValues(NpyBytes("|u1", "(2, 3)", "\1\2\3\4\5\6", "True"), shape),
              ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST(Npy, SwapsTheBytesOfEachPartOfABigEndianNumber) {
  EXPECT_THAT(NpyValues(NpyBytes(">c8", "()", "\1\2\3\4\5\6\7\10"), Shape(ElementType::kC64)),
              ElementsAre(4, 3, 2, 1, 8, 7, 6, 5));
}

TEST(Npy, TakesRawBytesOnlyForTypesThatNumPyLacks) {
  const std::string raw = NpyBytes("<V2", "(1,)", "\x80\x3f");
  EXPECT_THAT(NpyValues(raw, Shape(ElementType::kBF16, {1})), ElementsAre(0x80, 0x3f));
  EXPECT_EQ(NpyRefusal(raw, Shape(ElementType::kF16, {1})), "it holds raw16[1], not f16[1]");
  EXPECT_THAT(NpyValues(NpyBytes("<V1", "()", "\xff"), Shape(ElementType::kS4)), ElementsAre(15));
}

TEST(Npy, TakesNoEightBitFloatForAnother) {
  const Shape e4m3(ElementType::kF8E4M3FN), e5m2(ElementType::kF8E5M2);
  EXPECT_THAT(NpyValues(NpyBytes("<f1", "()", "<"), e5m2), ElementsAre(0x3c));
  EXPECT_THAT(NpyValues(NpyBytes("<V1", "()", "8"), e4m3), ElementsAre(0x38));
  EXPECT_EQ(NpyRefusal(NpyBytes("<f1", "()", "<"), e4m3), "it holds f8e5m2[], not f8e4m3fn[]");
  for (const char* raw : {"<V1", "|V1"}) {
    EXPECT_EQ(NpyRefusal(NpyBytes(raw, "()", "8"), e5m2), "it holds raw8[], not f8e5m2[]");
  }
}

TEST(Npy, TakesNoBytesForANarrowIntegerThatCannotHoldThem) {
  const auto refusal = [](const char* descr, const char* byte, ElementType type) {
    return NpyRefusal(NpyBytes(descr, "()", byte), Shape(type));
  };
  EXPECT_EQ(refusal("<V1", "8", ElementType::kS4), "it holds raw8[], not s4[]");
  EXPECT_EQ(refusal("<V1", "\xff", ElementType::kU4), "it holds raw8[], not u4[]");
  EXPECT_EQ(refusal("<V1", "\7", ElementType::kU2), "it holds raw8[], not u2[]");
  EXPECT_EQ(refusal("<f1", "\1", ElementType::kU4), "it holds f8e5m2[], not u4[]");
}

TEST(Npy, ATypeOfOneByteThatItWroteIsReadAsNoOther) {
  const ElementType types[] = {
      ElementType::kF8E4M3FN, ElementType::kF8E5M2, ElementType::kF8E8M0FNU, ElementType::kS4,
      ElementType::kU4,       ElementType::kS2,     ElementType::kU2};
  for (const ElementType written : types) {
    const Literal one = Literal::Scalar(written, 1);
    for (const ElementType wanted : types) {
      const auto read = llvm::expectedToOptional(ParseNpy(ToNpy(one), Shape(wanted)));
      EXPECT_TRUE(wanted == written ? read && *read == one : !read) << Name(wanted).str();
    }
  }
}

TEST(Npy, RefusesAnotherShapeAndEveryTruncation) {
  const std::string bytes = NpyBytes("<i2", "(1, 2)", "\1\0\2\0"s);
  EXPECT_EQ(NpyRefusal(bytes, Shape(ElementType::kS16, {2})), "it holds s16[1,2], not s16[2]");
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_NE(NpyRefusal(bytes.substr(0, size), Shape(ElementType::kS16, {1, 2})), "") << size;
  }
}

TEST(Npy, SurvivesAnyDamage) {
  const Shape shape(ElementType::kS16, {1, 2});
  ForEachDamage(NpyBytes(">i2", "(1, 2)", "abcd", "True"), [&](std::string_view damaged) {
    const auto value = llvm::expectedToOptional(ParseNpy({damaged.data(), damaged.size()}, shape));
    EXPECT_TRUE(!value || value->shape() == shape);
  });
}

}  // namespace
}  // namespace hlo2cpp
