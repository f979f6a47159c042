#include "tests/runtime/linalg/dense.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace hlo2cpp::runtime {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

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
  Dense product{a.rows, b.cols, std::vector<Number>(a.rows * b.cols)};
  for (size_t i = 0; i < a.rows; ++i) {
    for (size_t k = 0; k < a.cols; ++k) {
      const Number factor = a(i, k);
      for (size_t j = 0; j < b.cols; ++j) product(i, j) += factor * b(k, j);
    }
  }
  return product;
}

Dense operator*(const Dense& a, double factor) {
  return Tabulate(a.rows, a.cols, [&](size_t i, size_t j) { return a(i, j) * factor; });
}

Dense operator+(const Dense& a, const Dense& b) {
  return Tabulate(a.rows, a.cols, [&](size_t i, size_t j) { return a(i, j) + b(i, j); });
}

double LargestElement(const Dense& a) {
  double largest = 0;
  for (const Number x : a.elements) {
    if (std::isnan(x.real()) || std::isnan(x.imag())) return kInfinity;
    if (std::abs(x.real()) + std::abs(x.imag()) > largest) largest = std::max(largest, std::abs(x));
  }
  return largest;
}

double NormEstimate(const Dense& a) {
  std::vector<double> squares(a.rows + a.cols + 1);
  for (size_t i = 0; i < a.rows; ++i) {
    for (size_t j = 0; j < a.cols; ++j) {
      squares[i] += std::norm(a(i, j));
      squares[a.rows + j] += std::norm(a(i, j));
    }
  }
  return std::sqrt(*std::max_element(squares.begin(), squares.end()));
}

double RelativeError(const Dense& got, const Dense& want, double size) {
  if (got.rows != want.rows || got.cols != want.cols || !std::isfinite(size)) return kInfinity;
  return LargestElement(got + want * -1) / std::max(size, std::numeric_limits<double>::min());
}

double RelativeError(const Dense& got, const Dense& want) {
  return RelativeError(got, want, LargestElement(want));
}

bool AllNan(const Dense& a) {
  return std::all_of(a.elements.begin(), a.elements.end(),
                     [](Number x) { return std::isnan(x.real()); });
}

}  // namespace hlo2cpp::runtime
