#include "tests/runtime/linalg/dense.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace hlo2cpp::runtime {

Dense Tabulate(size_t rows, size_t cols, const std::function<Number(size_t, size_t)>& element) {
  Dense result{rows, cols, std::vector<Number>(rows * cols)};
  for (size_t i = 0; i < rows * cols; ++i) result.elements[i] = element(i / cols, i % cols);
  return result;
}

Dense RandomDense(size_t rows, size_t cols, bool complex) {
  uint64_t state = rows * 1000 + cols;
  const auto next = [&] {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<double>(state >> 44) / (1 << 19) - 1;
  };
  return Tabulate(rows, cols, [&](size_t, size_t) { return Number{next(), complex ? next() : 0}; });
}

Dense Identity(size_t n) {
  return Tabulate(n, n, [](size_t i, size_t j) { return i == j ? 1.0 : 0.0; });
}

Dense Diagonal(const Dense& column) {
  return Tabulate(column.rows, column.rows,
                  [&](size_t i, size_t j) { return i == j ? column(i, 0) : 0; });
}

Dense Adjoint(const Dense& a) {
  return Tabulate(a.cols, a.rows, [&](size_t i, size_t j) { return std::conj(a(j, i)); });
}

Dense Transpose(const Dense& a) {
  return Tabulate(a.cols, a.rows, [&](size_t i, size_t j) { return a(j, i); });
}

Dense TopLeft(const Dense& a, size_t rows, size_t cols) {
  return Tabulate(rows, cols,
                  [&](size_t i, size_t j) { return i < a.rows && j < a.cols ? a(i, j) : 0; });
}

Dense Band(const Dense& a, int low, int high, Number other) {
  return Tabulate(a.rows, a.cols, [&](size_t i, size_t j) {
    const int offset = static_cast<int>(j) - static_cast<int>(i);
    return offset >= low && offset <= high ? a(i, j) : other;
  });
}

Dense operator*(const Dense& a, const Dense& b) {
  return Tabulate(a.rows, b.cols, [&](size_t i, size_t j) {
    Number sum = 0;
    for (size_t k = 0; k < a.cols; ++k) sum += a(i, k) * b(k, j);
    return sum;
  });
}

Dense operator*(const Dense& a, double factor) {
  return Tabulate(a.rows, a.cols, [&](size_t i, size_t j) { return a(i, j) * factor; });
}

Dense operator+(const Dense& a, const Dense& b) {
  return Tabulate(a.rows, a.cols, [&](size_t i, size_t j) { return a(i, j) + b(i, j); });
}

double RelativeError(const Dense& got, const Dense& want) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (got.rows != want.rows || got.cols != want.cols) return kInfinity;
  double error = 0, largest = std::numeric_limits<double>::min();
  for (size_t i = 0; i < want.elements.size(); ++i) {
    const double difference = std::abs(got.elements[i] - want.elements[i]);
    if (!std::isfinite(difference)) return kInfinity;
    error = std::max(error, difference);
    largest = std::max(largest, std::abs(want.elements[i]));
  }
  return error / largest;
}

bool AllNan(const Dense& a) {
  return std::all_of(a.elements.begin(), a.elements.end(),
                     [](Number x) { return std::isnan(x.real()); });
}

}  // namespace hlo2cpp::runtime
