#include "compiler/commands/comparison.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <vector>

#include "compiler/eval/element.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using eval::Complex;
using eval::Real;

Complex ValueAt(const Literal& array, int64_t i) {
  return eval::ToComplex(array.type(), eval::Load(array, i));
}

// Of the elements that are finite and not zero.
Real MedianMagnitude(const Literal& array) {
  std::vector<double> magnitudes;
  for (int64_t i = 0, size = array.size(); i < size; ++i) {
    const auto magnitude = static_cast<double>(std::abs(ValueAt(array, i)));
    if (std::isfinite(magnitude) && magnitude != 0) magnitudes.push_back(magnitude);
  }
  if (magnitudes.empty()) return 0;
  const auto middle = magnitudes.begin() + static_cast<int64_t>(magnitudes.size() - 1) / 2;
  std::nth_element(magnitudes.begin(), middle, magnitudes.end());
  return *middle;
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

double ToleranceOf(ElementType type) {
  if (type == ElementType::kF64) return 1e-9;
  if (type == ElementType::kF32) return 1e-4;
  return std::ldexp(BitWidth(type) == 16 ? 4 : 1, -Info(type).mantissa_bits);
}

// Narrow weights that are only moved and widened lose nothing.
bool Rounds(const Instruction& op) {
  return IsElementwise(op.opcode) || op.Is(Opcode::kDot) || op.Is(Opcode::kConvolution) ||
         op.Is(Opcode::kFft) || op.Is(Opcode::kCholesky) || op.Is(Opcode::kTriangularSolve) ||
         op.Is(Opcode::kCustomCall);
}

}  // namespace

Difference Compare(const Literal& got, const Literal& expected, double tolerance) {
  Difference difference;
  if (got == expected) return difference;
  const bool is_exact = !IsFloat(RealType(expected.type()));
  const Real median = MedianMagnitude(expected);
  const Real smallest_normal = SmallestNormal(expected.type());
  int64_t worst = -1;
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
    if (is_exact || relative > tolerance) ++difference.mismatches;
    if (worst < 0 || relative > difference.relative) worst = i;
    difference.absolute = std::max(difference.absolute, static_cast<double>(distance));
    difference.relative = std::max(difference.relative, relative);
  }
  if (worst < 0) return difference;
  difference.got = Spelling(got, worst);
  difference.expected = Spelling(expected, worst);
  for (const int64_t stride : RowMajorStrides(expected.shape().dims())) {
    difference.worst_position.push_back(worst / stride);
    worst %= stride;
  }
  return difference;
}

bool AllMatch(llvm::ArrayRef<Literal> got, llvm::ArrayRef<Literal> expected, double tolerance) {
  return std::equal(
      got.begin(), got.end(), expected.begin(), expected.end(),
      [&](const Literal& a, const Literal& b) { return Compare(a, b, tolerance).mismatches == 0; });
}

std::string Describe(const Difference& difference, const Shape& shape) {
  const auto position =
      llvm::map_range(difference.worst_position, [](int64_t i) { return std::to_string(i); });
  return std::to_string(difference.mismatches) + " of " + std::to_string(shape.element_count()) +
         " elements differ; the worst is [" + llvm::join(position, ",") + "], which is " +
         difference.got + " and should be " + difference.expected;
}

double DefaultTolerance(const Module& module) {
  double tolerance = ToleranceOf(ElementType::kF64);
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (!Rounds(*op)) continue;
      for (const Shape& leaf : op->shape.Leaves()) {
        const ElementType type = RealType(leaf.type());
        if (IsFloat(type)) tolerance = std::max(tolerance, ToleranceOf(type));
      }
    }
  }
  return tolerance;
}

}  // namespace hlo2cpp
