// A dense matrix of Real or Complex numbers. A vector is one column, and a scalar one element.
#ifndef HLO2CPP_COMPILER_EVAL_MATRIX_H_
#define HLO2CPP_COMPILER_EVAL_MATRIX_H_

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/eval/element.h"

namespace hlo2cpp::eval {

inline Real Conj(Real value) { return value; }
inline Complex Conj(Complex value) { return std::conj(value); }

template <typename T>
class Matrix {
 public:
  Matrix(int64_t rows, int64_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  // The matrix whose elements are element(row, column).
  template <typename Function>
  static Matrix Of(int64_t rows, int64_t columns, Function element) {
    Matrix matrix(rows, columns);
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t j = 0; j < columns; ++j) matrix(i, j) = element(i, j);
    }
    return matrix;
  }
  static Matrix Identity(int64_t rows, int64_t columns) {
    return Of(rows, columns, [](int64_t i, int64_t j) { return T(i == j ? 1 : 0); });
  }

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  T& operator()(int64_t i, int64_t j = 0) { return values_[i * columns_ + j]; }
  const T& operator()(int64_t i, int64_t j = 0) const { return values_[i * columns_ + j]; }
  std::vector<T>& values() { return values_; }
  const std::vector<T>& values() const { return values_; }

  Matrix Transposed() const {
    return Of(columns_, rows_, [&](int64_t i, int64_t j) { return (*this)(j, i); });
  }
  Matrix Adjoint() const {
    return Of(columns_, rows_, [&](int64_t i, int64_t j) { return Conj((*this)(j, i)); });
  }
  // With both rows and columns in reverse order, so that the triangles change places.
  Matrix Reversed() const {
    Matrix reversed = *this;
    reversed.values_.assign(values_.rbegin(), values_.rend());
    return reversed;
  }
  // The Hermitian matrix that has this one's lower triangle.
  Matrix MirroredFromLower() const {
    return Of(rows_, columns_, [&](int64_t i, int64_t j) {
      if (i == j) return T(std::real((*this)(i, i)));
      return i > j ? (*this)(i, j) : Conj((*this)(j, i));
    });
  }

  Real ColumnNorm(int64_t j, int64_t first_row = 0) const {
    Real sum = 0;
    for (int64_t i = first_row; i < rows_; ++i) sum += std::norm((*this)(i, j));
    return std::sqrt(sum);
  }

  void SwapRows(int64_t a, int64_t b) {
    for (int64_t j = 0; j < columns_; ++j) std::swap((*this)(a, j), (*this)(b, j));
  }
  void SwapColumns(int64_t a, int64_t b) {
    for (int64_t i = 0; i < rows_; ++i) std::swap((*this)(i, a), (*this)(i, b));
  }

 private:
  int64_t rows_;
  int64_t columns_;
  std::vector<T> values_;
};

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_MATRIX_H_
