// Textbook solvers and triangular factorisations. Those that can fail return LAPACK's `info`: 0, or
// the position of the bad pivot, counted from 1.
#ifndef HLO2CPP_COMPILER_EVAL_ELIMINATION_H_
#define HLO2CPP_COMPILER_EVAL_ELIMINATION_H_

#include <algorithm>
#include <array>

#include "compiler/eval/matrix.h"
#include "compiler/hlo/graph/attributes.h"

namespace hlo2cpp::eval {

// What LAPACK compares when it chooses a pivot.
template <typename T>
Real PivotSize(T value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

// Replaces the lower triangle by L, where A = L L'.
template <typename T>
int64_t FactorLowerCholesky(Matrix<T>& a) {
  for (int64_t j = 0; j < a.rows(); ++j) {
    Real square = std::real(a(j, j));
    for (int64_t k = 0; k < j; ++k) square -= std::norm(a(j, k));
    if (!(square > 0)) return j + 1;
    const Real diagonal = std::sqrt(square);
    a(j, j) = diagonal;
    for (int64_t i = j + 1; i < a.rows(); ++i) {
      for (int64_t k = 0; k < j; ++k) a(i, j) -= a(i, k) * Conj(a(j, k));
      a(i, j) /= diagonal;
    }
  }
  return 0;
}

// Leaves the other triangle alone.
template <typename T>
int64_t FactorCholesky(Matrix<T>& a, bool lower) {
  if (!lower) a = a.Transposed();
  const int64_t info = FactorLowerCholesky(a);
  if (!lower) a = a.Transposed();
  return info;
}

// Replaces A by L and U, where P A = L U. Step j exchanges the rows j and pivots(j) - 1.
template <typename T>
int64_t FactorLu(Matrix<T>& a, Matrix<T>& pivots) {
  int64_t info = 0;
  for (int64_t j = 0; j < pivots.rows(); ++j) {
    int64_t pivot = j;
    for (int64_t i = j + 1; i < a.rows(); ++i) {
      if (PivotSize(a(i, j)) > PivotSize(a(pivot, j))) pivot = i;
    }
    pivots(j) = static_cast<Real>(pivot + 1);
    a.SwapRows(j, pivot);
    const bool is_zero = a(j, j) == T(0);
    if (is_zero && info == 0) info = j + 1;
    for (int64_t i = j + 1; i < a.rows(); ++i) {
      if (!is_zero) a(i, j) /= a(j, j);
      for (int64_t k = j + 1; k < a.columns(); ++k) a(i, k) -= a(i, j) * a(j, k);
    }
  }
  return info;
}

// X, where op(A) X = B or X op(A) = B.
template <typename T>
Matrix<T> SolveTriangular(Matrix<T> a, Matrix<T> b, Triangle triangle) {
  if (triangle.transpose_a != Transposition::kNone) {
    a = triangle.transpose_a == Transposition::kAdjoint ? a.Adjoint() : a.Transposed();
    triangle.transpose_a = Transposition::kNone;
    triangle.lower = !triangle.lower;
  }
  if (!triangle.left_side) {
    triangle.left_side = true;
    triangle.lower = !triangle.lower;
    return SolveTriangular(a.Transposed(), b.Transposed(), triangle).Transposed();
  }
  if (!triangle.lower) {
    triangle.lower = true;
    return SolveTriangular(a.Reversed(), b.Reversed(), triangle).Reversed();
  }
  for (int64_t i = 0; i < b.rows(); ++i) {
    for (int64_t j = 0; j < b.columns(); ++j) {
      for (int64_t k = 0; k < i; ++k) b(i, j) -= a(i, k) * b(k, j);
      if (!triangle.unit_diagonal) b(i, j) /= a(i, i);
    }
  }
  return b;
}

// Replaces B by X, where A X = B and A has these three diagonals, each indexed by row.
template <typename T>
int64_t SolveTridiagonal(const Matrix<T>& below, const Matrix<T>& diagonal, const Matrix<T>& above,
                         Matrix<T>& b) {
  const int64_t n = diagonal.rows();
  const auto right_of = [&](int64_t i) { return i + 1 < n ? above(i) : T(0); };
  // Row i of U, from its diagonal on. Exchanging rows fills a second superdiagonal.
  std::vector<std::array<T, 3>> u(n);
  if (n > 0) u[0] = {diagonal(0), right_of(0), T(0)};
  for (int64_t i = 0; i + 1 < n; ++i) {
    std::array<T, 3> next = {below(i + 1), diagonal(i + 1), right_of(i + 1)};
    if (PivotSize(next[0]) > PivotSize(u[i][0])) {
      std::swap(u[i], next);
      b.SwapRows(i, i + 1);
    }
    if (u[i][0] == T(0)) return i + 1;
    const T factor = next[0] / u[i][0];
    u[i + 1] = {next[1] - factor * u[i][1], next[2] - factor * u[i][2], T(0)};
    for (int64_t j = 0; j < b.columns(); ++j) b(i + 1, j) -= factor * b(i, j);
  }
  if (n > 0 && u[n - 1][0] == T(0)) return n;
  for (int64_t i = n - 1; i >= 0; --i) {
    for (int64_t j = 0; j < b.columns(); ++j) {
      for (int64_t k = 1; k < std::min<int64_t>(3, n - i); ++k) b(i, j) -= u[i][k] * b(i + k, j);
      b(i, j) /= u[i][0];
    }
  }
  return 0;
}

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_ELIMINATION_H_
