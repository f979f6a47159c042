// Random arguments for a module, and the comparison of results.
#ifndef HLO2CPP_TESTS_SUPPORT_LITERALS_H_
#define HLO2CPP_TESTS_SUPPORT_LITERALS_H_

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/literal.h"
#include "compiler/hlo/graph/random_literal.h"

namespace hlo2cpp {

inline std::vector<Literal> RandomArguments(const Module& module, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Literal> arguments;
  for (const Shape& shape : ArgumentShapes(module)) {
    arguments.push_back(RandomLiteral(shape, random));
  }
  return arguments;
}

namespace literals_internal {

inline double RelativeTolerance(ElementType type) {
  switch (RealType(type)) {
    case ElementType::kF64:
      return 1e-11;
    case ElementType::kF32:
      return 1e-5;
    default:
      return std::ldexp(BitWidth(type) == 16 ? 4 : 1, -Info(type).mantissa_bits);
  }
}

inline double SmallestNormal(ElementType type) {
  return std::ldexp(1, 2 - (1 << (Info(RealType(type)).exponent_bits - 1)));
}

inline std::complex<double> Inexact(const Literal& literal, int64_t i) {
  return IsComplex(literal.type()) ? literal.GetComplex(i) : literal.GetFloat(i);
}

// The median of the finite magnitudes, which a few huge elements cannot move.
inline double TypicalMagnitude(const Literal& literal) {
  std::vector<double> magnitudes;
  for (int64_t i = 0, size = literal.size(); i < size; ++i) {
    const double magnitude = std::abs(Inexact(literal, i));
    if (std::isfinite(magnitude) && magnitude != 0) magnitudes.push_back(magnitude);
  }
  if (magnitudes.empty()) return 0;
  const auto middle = magnitudes.begin() + static_cast<int64_t>(magnitudes.size() - 1) / 2;
  std::nth_element(magnitudes.begin(), middle, magnitudes.end());
  return *middle;
}

inline bool Identical(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

inline std::string Describe(const Literal& literal, int64_t i) {
  if (IsComplex(literal.type())) return (testing::Message() << literal.GetComplex(i)).GetString();
  if (IsFloat(literal.type())) return (testing::Message() << literal.GetFloat(i)).GetString();
  return IsSigned(literal.type()) ? std::to_string(literal.GetInteger(i))
                                  : std::to_string(literal.GetBits(i));
}

}  // namespace literals_internal

// Integers must be equal, and any NaN matches any other. With a factor of 0 floats must be equal
// too, down to the sign of zero. Otherwise their error may be `tolerance_factor` times the type's
// tolerance (1e-5 for f32, 1e-11 for f64, 4 ulp for 16 bits, 1 ulp for 8), relative to the element
// plus the array's median magnitude, since sums cancel; and denormals count as zero.
inline testing::AssertionResult LiteralMatches(const Literal& got, const Literal& want,
                                               double tolerance_factor = 1) {
  namespace internal = literals_internal;
  if (got.shape() != want.shape()) {
    return testing::AssertionFailure()
           << "got " << got.shape().ToString() << ", want " << want.shape().ToString();
  }
  const ElementType type = want.type();
  const bool inexact = IsFloat(RealType(type));
  const double typical = inexact ? internal::TypicalMagnitude(want) : 0;
  const auto matches = [&](int64_t i) {
    if (!inexact) return got.GetBits(i) == want.GetBits(i);
    const std::complex<double> a = internal::Inexact(got, i);
    const std::complex<double> b = internal::Inexact(want, i);
    const double scale = std::isfinite(std::abs(b)) ? std::abs(b) : 0;
    const double relative = tolerance_factor * internal::RelativeTolerance(type);
    const double allowed = relative * scale + relative * typical + internal::SmallestNormal(type);
    const auto part_matches = [&](double x, double y) {
      return internal::Identical(x, y) || (tolerance_factor > 0 && std::abs(x - y) <= allowed);
    };
    return part_matches(a.real(), b.real()) && part_matches(a.imag(), b.imag());
  };
  for (int64_t i = 0, size = want.size(); i < size; ++i) {
    if (!matches(i)) {
      return testing::AssertionFailure()
             << "element " << i << " of " << want.shape().ToString() << " is "
             << internal::Describe(got, i) << ", want " << internal::Describe(want, i);
    }
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult LiteralsMatch(const std::vector<Literal>& got,
                                              const std::vector<Literal>& want,
                                              double tolerance_factor = 1) {
  if (got.size() != want.size()) {
    return testing::AssertionFailure() << "got " << got.size() << " results, want " << want.size();
  }
  for (size_t i = 0; i < want.size(); ++i) {
    const testing::AssertionResult match = LiteralMatches(got[i], want[i], tolerance_factor);
    if (!match) return testing::AssertionFailure() << "result " << i << ": " << match.message();
  }
  return testing::AssertionSuccess();
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_LITERALS_H_
