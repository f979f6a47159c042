#include "runtime/ops/soft_fma.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <random>

namespace hlo2cpp::runtime {
namespace {

template <typename T>
void ExpectTheLibrarysResults() {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(1);
  // Few digits make ties, and exponents near each other or the ends make the other hard cases.
  const auto draw = [&](int exponent) {
    const T special[] = {0, Limits::infinity(), Limits::quiet_NaN(), Limits::max(),
                         Limits::denorm_min()};
    const uint64_t digits = (random() | uint64_t{1} << 63) & ~uint64_t{0} << random() % 64;
    const T size = random() % 50 == 0 ? special[random() % 5]
                                      : std::ldexp(static_cast<T>(digits), exponent - 64);
    return random() % 2 == 0 ? size : -size;
  };
  const auto within = [&](int reach) {
    return static_cast<int>(random() % (2 * reach + 1)) - reach;
  };
  for (int trial = 0; trial < 400'000; ++trial) {
    const int ends[] = {0, Limits::max_exponent, Limits::min_exponent - Limits::digits / 2};
    const int product = ends[trial % 3] + within(Limits::digits),
              first = product / 2 + within(Limits::max_exponent / 2);
    const T a = draw(first), b = draw(product - first);
    const T c = trial % 5 == 0 ? -a * b : draw(product + within(3 * Limits::digits));
    const T got = SoftFma(a, b, c), wanted = std::fma(a, b, c);
    ASSERT_TRUE(std::isnan(wanted) ? std::isnan(got)
                                   : got == wanted && std::signbit(got) == std::signbit(wanted))
        << std::hexfloat << a << " * " << b << " + " << c << " gave " << got;
  }
}

TEST(SoftFma, RoundsFloatsOnce) { ExpectTheLibrarysResults<float>(); }
TEST(SoftFma, RoundsDoublesOnce) { ExpectTheLibrarysResults<double>(); }

}  // namespace
}  // namespace hlo2cpp::runtime
