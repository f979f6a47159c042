// The ops of CHLO that become formulas, against the C++ library and known values.
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "tests/stablehlo/reading.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kPi = 3.14159265358979323846;

class Chlo : public testing::TestWithParam<ElementType> {
 protected:
  static double Apply(const std::string& op, const std::vector<double>& operands) {
    const std::string type = "tensor<" + Name(GetParam()).str() + ">";
    const bool is_binary = operands.size() == 2;
    const Module module =
        Read("func.func @main(%x: " + type + (is_binary ? ", %y: " + type : "") + ") -> " + type +
             " { %0 = chlo." + op + (is_binary ? " %x, %y : " + type + ", " : " %x : ") + type +
             " -> " + type + " return %0 : " + type + " }");
    std::vector<Literal> arguments;
    arguments.reserve(operands.size());
    for (const double operand : operands) arguments.push_back(Literal::Scalar(GetParam(), operand));
    return llvm::cantFail(Evaluate(module, arguments))[0].GetFloat(0);
  }

  static testing::Matcher<double> IsNear(double expected, double epsilons = 8) {
    const double epsilon = std::ldexp(1.0, -Info(GetParam()).mantissa_bits);
    return testing::DoubleNear(expected, epsilons * epsilon * std::abs(expected));
  }
};

TEST_P(Chlo, Erfc) {
  for (double x = -3; x <= 9; x += 0.25) EXPECT_THAT(Apply("erfc", {x}), IsNear(std::erfc(x))) << x;
  EXPECT_EQ(Apply("erfc", {kInfinity}), 0);
  EXPECT_EQ(Apply("erfc", {-kInfinity}), 2);
  EXPECT_TRUE(std::isnan(Apply("erfc", {NAN})));
}

TEST_P(Chlo, InverseErf) {
  // Up to where the square of the argument is exact.
  for (int bits = 1; 2 * bits <= Info(GetParam()).mantissa_bits; ++bits) {
    const double rest = std::ldexp(1.0, -bits), y = Apply("erf_inv", {1 - rest});
    EXPECT_THAT(std::erfc(y), IsNear(rest, 8 * (1 + y * y))) << bits;
    EXPECT_THAT(std::erf(Apply("erf_inv", {-rest})), IsNear(-rest)) << bits;
  }
  EXPECT_EQ(Apply("erf_inv", {-1}), -kInfinity);
  EXPECT_TRUE(std::isnan(Apply("erf_inv", {2})));
}

TEST_P(Chlo, ScaledBessel) {
  for (const double x : {0.125, 1.0, 4.0, 8.0, 8.5, 20.0, 100.0}) {
    // The power series, all of whose terms are positive.
    long double sum = 0, term = x / 2;
    for (int k = 1; k < 500; term *= x * x / 4.0L / k / (k + 1), ++k) sum += term;
    EXPECT_THAT(Apply("bessel_i1e", {-x}),
                IsNear(static_cast<double>(-sum * std::exp(-1.0L * x)), 16))
        << x;
  }
}

TEST_P(Chlo, ZetaAndPolygamma) {
  EXPECT_THAT(Apply("zeta", {2, 1}), IsNear(kPi * kPi / 6));
  EXPECT_THAT(Apply("zeta", {2, -0.5}), IsNear(kPi * kPi / 2 + 4));
  EXPECT_THAT(Apply("zeta", {1.5, 1}), IsNear(2.612375348685488));
  EXPECT_EQ(Apply("zeta", {1, 2}), kInfinity);
  EXPECT_EQ(Apply("zeta", {2, -3}), kInfinity);
  EXPECT_TRUE(std::isnan(Apply("zeta", {0.5, 1})));
  EXPECT_THAT(Apply("polygamma", {0, 1}), IsNear(-0.5772156649015329));
  EXPECT_THAT(Apply("polygamma", {2, 1}), IsNear(-2 * 1.2020569031595943));
  EXPECT_THAT(Apply("polygamma", {3, 0.5}), IsNear(std::pow(kPi, 4)));
  EXPECT_TRUE(std::isnan(Apply("polygamma", {1.5, 1})));
}

TEST_P(Chlo, NextAfter) {
  const std::vector<double> values = {-kInfinity, -1, -0.0, 0.0, 0.5, 1, kInfinity};
  for (const double x : values) {
    for (const double y : values) {
      const double next = GetParam() == ElementType::kF64
                              ? std::nextafter(x, y)
                              : std::nextafter(static_cast<float>(x), static_cast<float>(y));
      const double found = Apply("next_after", {x, y});
      EXPECT_TRUE(found == next && std::signbit(found) == std::signbit(next)) << x << " " << y;
    }
  }
  EXPECT_TRUE(std::isnan(Apply("next_after", {1, NAN})));
}

INSTANTIATE_TEST_SUITE_P(Types, Chlo, testing::Values(ElementType::kF32, ElementType::kF64));

TEST(ChloArrays, BroadcastAndPickTheLargest) {
  const Module module = Read(R"(
    func.func @main() -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<complex<f32>>) {
      %column = stablehlo.constant dense<[[10], [20]]> : tensor<2x1xi32>
      %row = chlo.constant dense<[1, 3, 2]> : tensor<3xi32>
      %sum = chlo.broadcast_add %column, %row : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
      %values, %indices = chlo.top_k(%sum, k = 2) : tensor<2x3xi32> -> (tensor<2x2xi32>, tensor<2x2xi32>)
      %pair = chlo.constant dense<[1, -1]> : tensor<2xi32>
      %signed = chlo.broadcast_multiply %values, %pair {broadcast_dimensions = array<i64: 0>} : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
      %z = stablehlo.constant dense<(3.0, 2.0)> : tensor<complex<f32>>
      %square = chlo.square %z : tensor<complex<f32>> -> tensor<complex<f32>>
      %conjugate = chlo.conj %square : tensor<complex<f32>> -> tensor<complex<f32>>
      return %values, %indices, %signed, %conjugate : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<complex<f32>>
    })");
  EXPECT_THAT(Results(module), ElementsAre("{{13, 12}, {23, 22}}", "{{1, 2}, {1, 2}}",
                                           "{{13, 12}, {-23, -22}}", "(5, -12)"));
}

}  // namespace
}  // namespace hlo2cpp
