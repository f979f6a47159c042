// Plain matrices in complex double precision, in which the tests check what the routines return.
#ifndef HLO2CPP_TESTS_RUNTIME_LINALG_DENSE_H_
#define HLO2CPP_TESTS_RUNTIME_LINALG_DENSE_H_

#include <complex>
#include <cstddef>
#include <vector>

namespace hlo2cpp::runtime {

using Number = std::complex<double>;

struct Dense {
  size_t rows = 0;
  size_t cols = 0;
  std::vector<Number> elements;

  Number& operator()(size_t i, size_t j) { return elements[i * cols + j]; }
  Number operator()(size_t i, size_t j) const { return elements[i * cols + j]; }
};

template <typename Element>
Dense Tabulate(size_t rows, size_t cols, const Element& element) {
  Dense result{rows, cols, std::vector<Number>(rows * cols)};
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < cols; ++j) result(i, j) = element(i, j);
  }
  return result;
}

// Its elements are exact in single precision.
Dense RandomDense(size_t rows, size_t cols, bool complex);
Dense Identity(size_t n);
Dense Diagonal(const Dense& column);
Dense Adjoint(const Dense& a);
Dense Transpose(const Dense& a);
Dense TopLeft(const Dense& a, size_t rows, size_t cols);
// Keeps the elements whose column minus row lies in [low, high], and puts `other` elsewhere.
Dense Band(const Dense& a, int low, int high, Number other = 0);
constexpr int kAny = 1 << 20;

Dense operator*(const Dense& a, const Dense& b);
Dense operator*(const Dense& a, double factor);
Dense operator+(const Dense& a, const Dense& b);

// Infinite if there is a NaN.
double LargestElement(const Dense& a);
// The length of the longest row or column, which is at most the 2-norm.
double NormEstimate(const Dense& a);
// The largest difference over `size`, or else over the largest element of `want`. Infinite if there
// is a NaN.
double RelativeError(const Dense& got, const Dense& want, double size);
double RelativeError(const Dense& got, const Dense& want);
bool AllNan(const Dense& a);

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_LINALG_DENSE_H_
