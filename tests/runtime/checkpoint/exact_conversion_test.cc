#include "runtime/checkpoint/exact_conversion.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace hlo2cpp::runtime {
namespace {

template <typename To, typename From>
std::optional<To> Converted(const char* from, From value, const char* to) {
  To result{};
  const auto conversion = ExactConversion::Between(from, to);
  if (!conversion || !conversion->Convert(reinterpret_cast<const char*>(&value), 1,
                                          reinterpret_cast<char*>(&result)))
    return std::nullopt;
  return result;
}

// By the definition of IEEE's formats.
double ValueOf(int bits, int fraction_bits) {
  const int top = 0x7fff >> fraction_bits, exponent = bits >> fraction_bits & top;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  double size = std::ldexp(fraction + (exponent > 0 ? 1 << fraction_bits : 0),
                           (exponent > 0 ? exponent : 1) - top / 2 - fraction_bits);
  if (exponent == top) size = fraction == 0 ? INFINITY : NAN;
  return bits >= 0x8000 ? -size : size;
}

bool IsSame(std::optional<double> found, double wanted) {
  return found && std::signbit(*found) == std::signbit(wanted) &&
         (*found == wanted || (std::isnan(*found) && std::isnan(wanted)));
}

TEST(ExactConversion, WidensEveryFloatOfSixteenBits) {
  for (const auto& [name, fraction_bits] : {std::pair{"f16", 10}, {"bf16", 7}}) {
    for (int bits = 0; bits < 0x10000; ++bits) {
      const double wanted = ValueOf(bits, fraction_bits);
      const auto narrow = static_cast<uint16_t>(bits);
      const std::optional<float> single = Converted<float>(name, narrow, "f32");
      ASSERT_TRUE(IsSame(single, wanted)) << name << " " << bits;
      ASSERT_TRUE(IsSame(Converted<double>("f32", single.value_or(0), "f64"), wanted)) << bits;
      ASSERT_TRUE(IsSame(Converted<double>(name, narrow, "f64"), wanted)) << name << " " << bits;
    }
  }
}

TEST(ExactConversion, TakesAnIntegerOnlyWithinRange) {
  constexpr int64_t kLeast = std::numeric_limits<int32_t>::min();
  EXPECT_EQ(Converted<int32_t>("s64", kLeast, "s32"), kLeast);
  EXPECT_FALSE(Converted<int32_t>("s64", kLeast - 1, "s32"));
  EXPECT_FALSE(Converted<int32_t>("s64", -kLeast, "s32"));
  EXPECT_EQ(Converted<int64_t>("s8", int8_t{-3}, "s64"), -3);
  EXPECT_FALSE(Converted<uint64_t>("s8", int8_t{-1}, "u64"));
  EXPECT_FALSE(Converted<int64_t>("u64", uint64_t{1} << 63, "s64"));
  EXPECT_FALSE(Converted<int8_t>("u64", ~uint64_t{0}, "s8"));
  EXPECT_EQ(Converted<uint8_t>("s8", int8_t{-8}, "s4"), 8);
  EXPECT_FALSE(Converted<uint8_t>("s8", int8_t{8}, "s4"));
}

TEST(ExactConversion, IsNoneWhereAFloatCouldBeRounded) {
  for (const auto& [from, to] : {std::pair{"f64", "f32"},
                                 {"f16", "bf16"},
                                 {"bf16", "f16"},
                                 {"s32", "f32"},
                                 {"f32", "s32"},
                                 {"pred", "u8"}}) {
    EXPECT_FALSE(ExactConversion::Between(from, to)) << from << " " << to;
  }
}

}  // namespace
}  // namespace hlo2cpp::runtime
