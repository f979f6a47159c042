#include "compiler/lower/exact_reciprocals.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "runtime/ops/reciprocal.h"

namespace hlo2cpp {
namespace {

bool IsExactForEveryMantissa(float divisor) {
  const auto [head, tail] = runtime::ReciprocalOf(divisor);
  for (int32_t mantissa = 1 << 23; mantissa < 1 << 24; ++mantissa) {
    const auto x = static_cast<float>(mantissa);
    if (std::fma(x, head, x * tail) != x / divisor) return false;
  }
  return true;
}

TEST(ExactReciprocals, EverydayDivisorsHaveThem) {
  for (const double divisor : {3.0, -7.0, 255.0, 1000.0, 50176.0, 0.375}) {
    EXPECT_TRUE(HasExactReciprocal(ElementType::kF32, divisor)) << divisor;
    EXPECT_TRUE(HasExactReciprocal(ElementType::kF64, divisor)) << divisor;
  }
  for (const double divisor : {0.0, 4.0, 3e30, 3e-30, HUGE_VAL, std::nan("")}) {
    EXPECT_FALSE(HasExactReciprocal(ElementType::kF32, divisor)) << divisor;
  }
}

TEST(ExactReciprocals, TheProofAgreesWithTryingEveryDividend) {
  int proved = 0;
  int refuted = 0;
  for (float divisor = 1.9F; proved < 8 || refuted < 4; divisor = std::nextafter(divisor, 2.0F)) {
    ASSERT_LT(divisor, 2);
    const bool is_exact = HasExactReciprocal(ElementType::kF32, divisor);
    if (++(is_exact ? proved : refuted) > 8) continue;
    EXPECT_EQ(IsExactForEveryMantissa(divisor), is_exact) << divisor;
  }
}

}  // namespace
}  // namespace hlo2cpp
