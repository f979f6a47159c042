// Compares the math functions with the C library's long double ones, on every target.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iomanip>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "tests/runtime/math/functions.h"

namespace hlo2cpp {
namespace {

using Wide = long double;
constexpr int kDraws = 8000;

struct Reference {
  const char* name;
  Wide (*exact)(Wide x, Wide y);
  double ulps = 4;
};

template <Wide (*kFunction)(Wide)>
Wide Unary(Wide x, Wide /*y*/) {
  return kFunction(x);
}

Wide ExactLogistic(Wide x) { return 1 / (1 + expl(-x)); }
Wide ExactRsqrt(Wide x) { return 1 / sqrtl(x); }

const Reference kReferences[] = {
    {"Exp", Unary<expl>},
    {"Expm1", Unary<expm1l>},
    {"Logistic", Unary<ExactLogistic>},
    {"Log", Unary<logl>},
    {"Log1p", Unary<log1pl>},
    {"Exp2", Unary<exp2l>},
    {"Log2", Unary<log2l>},
    {"Rsqrt", Unary<ExactRsqrt>},
    {"Cbrt", Unary<cbrtl>},
    {"Sin", Unary<sinl>},
    {"Cos", Unary<cosl>},
    {"Tan", Unary<tanl>},
    {"Asin", Unary<asinl>},
    {"Acos", Unary<acosl>},
    {"Sinh", Unary<sinhl>},
    {"Cosh", Unary<coshl>},
    {"Tanh", Unary<tanhl>},
    {"Asinh", Unary<asinhl>},
    {"Acosh", Unary<acoshl>},
    {"Atanh", Unary<atanhl>},
    {"Erf", Unary<erfl>},
    {"Pow", powl},
    {"Hypot", hypotl},
    {"Atan2", atan2l},
    {"Fmod", fmodl, 0},
};

template <typename T>
struct Arguments {
  void Add(Wide first, Wide second) {
    x.push_back(static_cast<T>(first));
    y.push_back(static_cast<T>(second));
  }
  std::vector<T> x;
  std::vector<T> y;
};

template <typename T>
void AddSpecialPairs(Arguments<T>& arguments) {
  using Limits = std::numeric_limits<T>;
  const Wide odd = 2 / Limits::epsilon() - 1;
  const Wide sizes[] = {0,
                        0.5,
                        1,
                        2,
                        2.5,
                        3,
                        odd,
                        odd + 1,
                        1 + Limits::epsilon(),
                        1 - Limits::epsilon() / 2,
                        Limits::denorm_min(),
                        Limits::min(),
                        Limits::max(),
                        Limits::infinity(),
                        Limits::quiet_NaN()};
  for (const Wide x : sizes) {
    for (const Wide y : sizes) {
      for (const int signs : {0, 1, 2, 3}) arguments.Add(signs & 1 ? -x : x, signs & 2 ? -y : y);
    }
  }
}

// Neighbouring lanes come from different ranges, so that fast and slow paths share vectors.
template <typename T>
Arguments<T> MakeArguments() {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(1);
  const auto within = [&](Wide size) {
    return size * (static_cast<Wide>(random()) * 0x1p-63L - 1);
  };
  const auto scattered = [&](Wide exponent) {
    return copysignl(exp2l(within(exponent)), within(1));
  };
  const Wide every_exponent = Limits::max_exponent + Limits::digits;
  const Wide overflow = logl(Limits::max());

  Arguments<T> arguments;
  AddSpecialPairs(arguments);
  for (int draw = 0; draw < kDraws; ++draw) {
    arguments.Add(scattered(every_exponent), scattered(every_exponent));
    arguments.Add(scattered(32), scattered(4));
    arguments.Add(scattered(8), scattered(8));
    arguments.Add(within(1), within(1));
    arguments.Add(within(7), roundl(within(40)));
    arguments.Add(within(1.2 * overflow), within(10));
    arguments.Add(overflow + within(1), within(1));
    arguments.Add(roundl(scattered(16) * 0x1p14) * acosl(0), within(1));  // Near a zero or a pole.
    arguments.Add(draw * acosl(0), within(1));
    for (const Wide base : {1 + within(0.5), 1 + scattered(25) * 0x1p-25}) {
      arguments.Add(base, within(overflow) / logl(base));  // Magnifies an error in the logarithm.
    }
  }
  return arguments;
}

template <typename T>
const Arguments<T>& SharedArguments() {
  static const Arguments<T> kArguments = MakeArguments<T>();
  return kArguments;
}

template <typename T>
const MathFunction<T>& Find(const MathTarget& target, const std::string& name) {
  if constexpr (sizeof(T) == sizeof(float)) {
    return target.floats.at(name);
  } else {
    return target.doubles.at(name);
  }
}

template <typename T>
std::vector<T> Apply(const MathFunction<T>& function, Arguments<T> arguments) {
  const size_t count = arguments.x.size();
  while (arguments.x.size() % kWholeVectors != 0) arguments.Add(1, 1);
  std::vector<T> results(arguments.x.size());
  function.vector(arguments.x.data(), arguments.y.data(), results.data(), results.size());
  results.resize(count);
  return results;
}

// Infinite if a NaN, an infinity or a sign is wrong.
template <typename T>
double UlpsOff(T got, Wide exact) {
  using Limits = std::numeric_limits<T>;
  const T rounded = static_cast<T>(exact);
  if (std::isnan(rounded)) return std::isnan(got) ? 0 : INFINITY;
  if (std::isnan(got) || std::signbit(got) != std::signbit(rounded)) return INFINITY;
  if (std::isinf(rounded) || exact == 0) return got == rounded ? 0 : INFINITY;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(got - exact), Limits::digits - 1 - exponent));
}

template <typename T>
void ExpectAccurate(const Reference& reference) {
  const Arguments<T>& arguments = SharedArguments<T>();
  std::vector<Wide> exact(arguments.x.size());
  std::transform(arguments.x.begin(), arguments.x.end(), arguments.y.begin(), exact.begin(),
                 reference.exact);
  for (const MathTarget& target : MathTargets()) {
    const std::vector<T> got = Apply(Find<T>(target, reference.name), arguments);
    std::vector<double> errors(got.size());
    std::transform(got.begin(), got.end(), exact.begin(), errors.begin(), UlpsOff<T>);
    const size_t worst = std::max_element(errors.begin(), errors.end()) - errors.begin();
    testing::Test::RecordProperty(target.name + "_ulps", std::to_string(errors[worst]));
    EXPECT_LE(errors[worst], reference.ulps)
        << std::setprecision(17) << target.name << " gave " << got[worst] << " for "
        << arguments.x[worst] << ", " << arguments.y[worst];
  }
}

template <typename T>
void ExpectScalarsMatchLanes(const std::string& name) {
  const Arguments<T>& arguments = SharedArguments<T>();
  for (const MathTarget& target : MathTargets()) {
    const MathFunction<T>& function = Find<T>(target, name);
    const std::vector<T> lanes = Apply(function, arguments);
    for (size_t i = 0; i < lanes.size(); i += 3) {
      const T scalar = function.scalar(arguments.x[i], arguments.y[i]);
      ASSERT_EQ(UlpsOff(scalar, lanes[i]), 0) << target.name << " at " << arguments.x[i];
    }
  }
}

class EachFunction : public testing::TestWithParam<Reference> {};

TEST_P(EachFunction, IsAccurateForFloats) { ExpectAccurate<float>(GetParam()); }

TEST_P(EachFunction, IsAccurateForDoubles) { ExpectAccurate<double>(GetParam()); }

TEST_P(EachFunction, GivesScalarsTheBitsOfALane) {
  ExpectScalarsMatchLanes<float>(GetParam().name);
  ExpectScalarsMatchLanes<double>(GetParam().name);
}

INSTANTIATE_TEST_SUITE_P(Math, EachFunction, testing::ValuesIn(kReferences),
                         [](const auto& info) { return info.param.name; });

// A sum of terms that are all positive near the root, so that it is accurate there too.
Wide ExactDigamma(Wide x) {
  const Wide pi = acosl(-1);
  if (x < 0) return x == floorl(x) ? NAN : ExactDigamma(1 - x) - pi / tanl(pi * (x - roundl(x)));
  if (x == 0 || !std::isfinite(x)) return x == 0 ? -1 / x : x;
  constexpr Wide kRootHead = 0x1.762d86356be3fp+0L, kRootTail = 9.5499954299656977152e-17L;
  constexpr int kSteps = 200;
  const Wide distance = (x - kRootHead) - kRootTail;
  const Wide z = x + kSteps, root = kRootHead + kRootTail + kSteps;
  Wide slope = (1 + (z + root) / (6 * z * root) * (1 - (1 / (z * z) + 1 / (root * root)) / 10)) /
               (2 * z * root);
  for (int k = kSteps - 1; k >= 0; --k) slope += 1 / ((x + k) * (kRootHead + kRootTail + k));
  return distance * slope + log1pl(distance / root);
}

// Reflection cancels, so a negative argument's error is counted in ulps of 16 at the least.
void ExpectAccurateGamma(const std::string& name, Wide (*exact)(Wide)) {
  Arguments<double> arguments = SharedArguments<double>();
  for (int i = 1; i < 4000; ++i) arguments.Add(i / 397.0L, 0);
  std::vector<Wide> wanted(arguments.x.size());
  std::transform(arguments.x.begin(), arguments.x.end(), wanted.begin(), exact);
  for (const MathTarget& target : MathTargets()) {
    const std::vector<double> got = Apply(Find<double>(target, name), arguments);
    for (size_t i = 0; i < got.size(); ++i) {
      const bool cancels = arguments.x[i] < 0 && std::abs(wanted[i]) < 16;
      const double ulps = cancels ? static_cast<double>(std::abs(got[i] - wanted[i])) * 0x1p48
                                  : UlpsOff(got[i] + 0.0, wanted[i] + 0);
      ASSERT_LE(ulps, 8) << std::setprecision(17) << target.name << " at " << arguments.x[i];
    }
  }
  ExpectScalarsMatchLanes<double>(name);
}

TEST(Gamma, LogarithmIsAccurate) { ExpectAccurateGamma("Lgamma", lgammal); }
TEST(Gamma, DerivativeIsAccurate) { ExpectAccurateGamma("Digamma", ExactDigamma); }

template <typename T>
class MathOf : public testing::Test {
 protected:
  static void ExpectExactly(const std::string& name, Wide want, Wide x, Wide y = 0) {
    for (const MathTarget& target : MathTargets()) {
      EXPECT_EQ(Find<T>(target, name).scalar(static_cast<T>(x), static_cast<T>(y)),
                static_cast<T>(want))
          << name << "(" << x << ", " << y << ") on " << target.name;
    }
  }
};

using FloatTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(MathOf, FloatTypes);

TYPED_TEST(MathOf, LandmarksAreExact) {
  for (const char* name : {"Exp", "Cos", "Cosh"}) this->ExpectExactly(name, 1, 0);
  for (const Wide x : {40.0, 1e30, HUGE_VAL}) {
    for (const char* name : {"Tanh", "Erf", "Logistic"}) this->ExpectExactly(name, 1, x);
    for (const char* name : {"Tanh", "Erf", "Expm1"}) this->ExpectExactly(name, -1, -x);
  }
  const Wide pi = acosl(-1);
  this->ExpectExactly("Logistic", 0.5, 0);
  this->ExpectExactly("Sin", 1, pi / 2);
  this->ExpectExactly("Cos", -1, pi);
  this->ExpectExactly("Asin", pi / 2, 1);
  this->ExpectExactly("Acos", pi / 2, 0);
  this->ExpectExactly("Acos", pi, -1);
  this->ExpectExactly("Atan2", pi / 4, 1, 1);
  this->ExpectExactly("Atan2", 3 * pi / 4, HUGE_VAL, -HUGE_VAL);
  this->ExpectExactly("Atan2", -pi, -0.0, -1);
  this->ExpectExactly("Rsqrt", 0.25, 16);
  this->ExpectExactly("Hypot", 13, -5, 12);
}

TYPED_TEST(MathOf, PowersThatCanBeExactAre) {
  const Wide limit = 2 / std::numeric_limits<TypeParam>::epsilon();
  for (int base = 2; base < 3000; ++base) {
    Wide power = -base;
    for (int exponent = 1; std::abs(power) < limit; ++exponent, power *= -base) {
      this->ExpectExactly("Pow", power, -base, exponent);
      if (exponent == 2) this->ExpectExactly("Pow", base, power, 0.5);
    }
  }
  for (int exponent = -126; exponent < 128; ++exponent) {
    this->ExpectExactly("Pow", ldexpl(1, exponent), 2, exponent);
  }
}

TYPED_TEST(MathOf, BoundedFunctionsStayWithinOne) {
  for (const MathTarget& target : MathTargets()) {
    for (const char* name : {"Tanh", "Erf", "Logistic", "Sin", "Cos"}) {
      const auto results = Apply(Find<TypeParam>(target, name), SharedArguments<TypeParam>());
      const auto exceeds = [](TypeParam result) { return std::abs(result) > 1; };
      EXPECT_EQ(std::count_if(results.begin(), results.end(), exceeds), 0)
          << name << " on " << target.name;
    }
  }
}

}  // namespace
}  // namespace hlo2cpp
