#include "tests/runtime/linalg/samples.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hlo2cpp::runtime {
namespace {

using Formula = std::function<Number(double row, double col)>;

Dense FromFormula(size_t rows, size_t cols, const Formula& formula) {
  return Tabulate(rows, cols, [&](size_t i, size_t j) {
    return formula(static_cast<double>(i), static_cast<double>(j));
  });
}

bool IsEven(double index) { return std::fmod(index, 2) == 0; }

}  // namespace

double Sampler::Uniform() { return std::ldexp(static_cast<double>(bits_()), -31) - 1; }

Number Sampler::Element() { return {Uniform(), complex_ ? Uniform() : 0}; }

Dense Sampler::Random(size_t rows, size_t cols) {
  return Tabulate(rows, cols, [&](size_t, size_t) { return Element(); });
}

Dense Sampler::Unitary(size_t n) {
  Dense q = Identity(n);
  for (size_t reflection = 0; reflection < std::min<size_t>(n, 6); ++reflection) {
    const Dense v = Random(n, 1);
    q = q + q * v * (-2 / (Adjoint(v) * v)(0, 0).real()) * Adjoint(v);
  }
  return q;
}

std::vector<Sample> Sampler::Spectra(size_t n) {
  std::vector<Sample> spectra;
  const auto add = [&](const char* kind, const std::function<double(double)>& value) {
    spectra.push_back({kind, FromFormula(n, 1, [&](double i, double) { return value(i); })});
  };
  const double last = std::max(1.0, static_cast<double>(n) - 1);
  add("equal values", [](double) { return 1; });
  add("two values", [](double i) { return IsEven(i) ? 1 : 0.25; });
  add("opposite values", [](double i) { return IsEven(i) ? 1 : -1; });
  add("a tight cluster", [&](double) { return 1 + 8 * epsilon_ * Uniform(); });
  add("a loose cluster", [&](double) { return 1 + std::sqrt(epsilon_) * Uniform(); });
  add("one large value", [&](double i) { return i == 0 ? 1 : epsilon_; });
  add("one zero", [&](double i) { return i == last ? 0 : 1; });
  add("half zeros", [&](double i) { return IsEven(i) ? Uniform() : 0; });
  add("geometric values", [&](double i) { return std::pow(epsilon_, i / last); });
  return spectra;
}

void Sampler::AddWithSpectra(size_t rows, size_t cols, std::vector<Sample>& samples) {
  const Dense u = Unitary(rows), v = Unitary(cols);
  const Dense stretch = FromFormula(rows, 1, [&](double, double) { return 2 + Uniform(); });
  const Dense shrink = Tabulate(rows, 1, [&](size_t i, size_t) { return 1.0 / stretch(i, 0); });
  for (const auto& [kind, values] : Spectra(std::min(rows, cols))) {
    const Dense d = TopLeft(Diagonal(values), rows, cols);
    samples.push_back({"singular values: " + kind, u * d * Adjoint(v)});
    if (rows != cols) continue;
    const Dense hermitian = u * d * Adjoint(u);
    samples.push_back({"Hermitian: " + kind, hermitian});
    samples.push_back(
        {"diagonalisable: " + kind, Diagonal(stretch) * hermitian * Diagonal(shrink)});
    samples.push_back({"defective: " + kind, u * (d + Band(v, 1, kAny)) * Adjoint(u)});
  }
}

void Sampler::AddPatterns(size_t rows, size_t cols, std::vector<Sample>& samples) {
  const auto add = [&](const char* kind, const Formula& formula) {
    samples.push_back({kind, FromFormula(rows, cols, formula)});
  };
  const auto n = static_cast<double>(std::min(rows, cols));
  add("random", [&](double, double) { return Element(); });
  add("zero", [](double, double) { return 0; });
  add("ones", [](double, double) { return 1; });
  add("identity", [](double i, double j) { return i == j; });
  add("near identity", [&](double i, double j) { return Number(i == j) + epsilon_ * Element(); });
  add("cycle", [&](double i, double j) { return std::fmod(j + 1, n) == i; });
  add("Jordan block", [](double i, double j) { return j == i || j == i + 1; });
  add("nilpotent", [](double i, double j) { return i == j + 1; });
  add("bidiagonal with zeros",
      [](double i, double j) { return j == i + 1 || (j == i && IsEven(i)); });
  add("skew", [](double i, double j) { return std::abs(i - j) == 1 ? i - j : 0; });
  add("small integers", [&](double, double) { return std::round(0.8 * Uniform()); });
  add("Hilbert", [](double i, double j) { return 1 / (1 + i + j); });
  add("Kahan", [](double i, double j) { return std::pow(0.8, i) * (i == j ? 1 : -0.6 * (j > i)); });
  add("companion", [&](double i, double j) { return i == 0 ? Element() : Number(i == j + 1); });
  add("glued Wilkinson", [&](double i, double j) {
    if (i == j) return std::abs(std::fmod(i, 7) - 3);
    if (std::abs(i - j) > 1) return 0.0;
    return std::fmod(std::max(i, j), 7) == 0 ? std::sqrt(epsilon_) : 1;
  });
  // Francis's own shifts leave this one as it is.
  const double coupling = std::pow(epsilon_, (1 + Uniform()) / 2);
  add("coupled swaps", [&](double i, double j) {
    if (std::abs(i - j) != 1) return 0.0;
    return IsEven(std::min(i, j)) ? 1 : (j - i) * coupling;
  });
}

void Sampler::AddBadlyScaled(size_t rows, size_t cols, std::vector<Sample>& samples) {
  // Each element is random, times epsilon to the power that the formula gives.
  const auto add = [&](const char* kind, const Formula& power, int low = -kAny, int high = kAny) {
    const Dense a = FromFormula(rows, cols, [&](double i, double j) {
      return Element() * std::pow(epsilon_, power(i, j).real());
    });
    samples.push_back({kind, Band(a, low, high)});
  };
  const auto n = static_cast<double>(std::max(rows, cols));
  const Formula scattered = [&](double, double) { return 2 + 2 * Uniform(); };
  add("graded down", [&](double i, double j) { return 2 * (i + j) / n; });
  add("graded up", [&](double i, double j) { return 4 - 2 * (i + j) / n; });
  add("graded rows", [&](double i, double) { return 3 * i / n; });
  add("graded columns", [&](double, double j) { return 3 - 3 * j / n; });
  add("graded into underflow", [](double i, double j) { return i + j; });
  add("unbalanced", [&](double i, double j) { return 1 + (i - j) / n; });
  add(
      "valley", [&](double i, double j) { return 5 - 5 * std::abs((i + j) / n - 1); }, -1, 1);
  add(
      "hill", [&](double i, double j) { return 5 * std::abs((i + j) / n - 1); }, -1, 1);
  add("scattered", scattered);
  add("scattered bidiagonal", scattered, 0, 1);
  add("scattered tridiagonal", scattered, -1, 1);
}

std::vector<Sample> Sampler::Draw(size_t rows, size_t cols) {
  std::vector<Sample> samples;
  AddWithSpectra(rows, cols, samples);
  AddPatterns(rows, cols, samples);
  AddBadlyScaled(rows, cols, samples);
  for (auto& [kind, matrix] : samples) {
    const double largest = LargestElement(matrix);
    if (largest > 0) matrix = matrix * std::ldexp(1.0, -std::ilogb(largest));
  }
  return samples;
}

}  // namespace hlo2cpp::runtime
