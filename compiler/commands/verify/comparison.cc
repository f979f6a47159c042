#include "compiler/commands/verify/comparison.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using eval::Complex;
using eval::Real;

Real MedianMagnitude(const Literal& array) {
  std::vector<double> magnitudes(array.size());
  for (int64_t i = 0, size = array.size(); i < size; ++i) {
    magnitudes[i] = static_cast<double>(std::abs(ValueAt(array, i)));
  }
  return MedianOfPositive(std::move(magnitudes));
}

// Narrow floats are computed as f32, so only its denormals are flushed.
Real SmallestNormal(ElementType type) {
  return RealType(type) == ElementType::kF64 ? std::numeric_limits<double>::min()
                                             : std::numeric_limits<float>::min();
}

Real Distance(Real a, Real b, Real smallest_normal) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  if (std::isnan(a - b)) return INFINITY;
  return std::abs(a) < smallest_normal && std::abs(b) < smallest_normal ? 0 : std::abs(a - b);
}

std::string Spelling(const Literal& array, int64_t i) {
  const ElementType type = array.type();
  if (IsSigned(type)) return std::to_string(array.GetInteger(i));
  if (!IsFloat(RealType(type))) return std::to_string(array.GetBits(i));
  const Complex value = ValueAt(array, i);
  const int digits = RealType(type) == ElementType::kF64 ? 17 : 9;
  std::string text = llvm::formatv("{0}", llvm::format("%.*Lg", digits, value.real()));
  if (IsComplex(type)) text += llvm::formatv("{0}i", llvm::format("%+.*Lg", digits, value.imag()));
  return text;
}

}  // namespace

Difference Compare(const Literal& got, const Literal& expected, const Allowance& allowance) {
  Difference difference;
  if (got == expected) return difference;
  const bool is_exact = !IsFloat(RealType(expected.type()));
  const Real median = MedianMagnitude(expected);
  const Real smallest_normal = SmallestNormal(expected.type());
  int64_t worst = -1;
  std::pair<bool, double> worst_severity;
  for (int64_t i = 0, size = expected.size(); i < size; ++i) {
    const Complex a = ValueAt(got, i);
    const Complex b = ValueAt(expected, i);
    Real distance = std::hypot(Distance(a.real(), b.real(), smallest_normal),
                               Distance(a.imag(), b.imag(), smallest_normal));
    // Where long double is double, large integers can differ and still convert alike.
    if (is_exact && got.GetBits(i) != expected.GetBits(i)) distance = std::max<Real>(distance, 1);
    if (distance == 0) continue;
    const Real scale = median + (std::isfinite(std::abs(b)) ? std::abs(b) : 0);
    // Amid nothing but zeros, there is no scale to be relative to.
    const auto relative = static_cast<double>(scale > 0 ? distance / scale : distance);
    const Real noise = allowance.noise.empty() ? 0 : allowance.noise[i];
    const bool is_wrong = is_exact || distance > std::max(allowance.tolerance * scale, noise);
    if (is_wrong) ++difference.mismatches;
    if (const std::pair severity(is_wrong, relative); worst < 0 || severity > worst_severity) {
      worst = i;
      worst_severity = severity;
    }
    difference.absolute = std::max(difference.absolute, static_cast<double>(distance));
    difference.relative = std::max(difference.relative, relative);
  }
  if (worst < 0) return difference;
  difference.got = Spelling(got, worst);
  difference.expected = Spelling(expected, worst);
  for (const int64_t stride : RowMajorStrides(expected.dims())) {
    difference.worst_position.push_back(worst / stride);
    worst %= stride;
  }
  return difference;
}

bool AllMatch(llvm::ArrayRef<Literal> got, llvm::ArrayRef<Literal> expected,
              llvm::ArrayRef<Allowance> allowances) {
  for (const auto [value, reference, allowance] : llvm::zip(got, expected, allowances)) {
    if (Compare(value, reference, allowance).mismatches > 0) return false;
  }
  return true;
}

std::string Describe(const Difference& difference, const Shape& shape) {
  const auto position =
      llvm::map_range(difference.worst_position, [](int64_t i) { return std::to_string(i); });
  return std::to_string(difference.mismatches) + " of " + shape.element_count().ToString() +
         " elements differ; the worst is [" + llvm::join(position, ",") + "], which is " +
         difference.got + " and should be " + difference.expected;
}

bool IsAllNan(const Literal& array) {
  for (int64_t i = 0, size = array.size(); i < size; ++i) {
    const Complex value = ValueAt(array, i);
    if (!std::isnan(value.real()) && !std::isnan(value.imag())) return false;
  }
  return array.size() > 0;
}

double MedianOfPositive(std::vector<double> values) {
  llvm::erase_if(values, [](double value) { return !std::isfinite(value) || value <= 0; });
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<int64_t>(values.size() - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace hlo2cpp
