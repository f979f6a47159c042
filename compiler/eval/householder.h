// Textbook factorisations by reflectors H = I - tau v v', packed and signed as LAPACK's are.
#ifndef HLO2CPP_COMPILER_EVAL_HOUSEHOLDER_H_
#define HLO2CPP_COMPILER_EVAL_HOUSEHOLDER_H_

#include <cmath>
#include <vector>

#include "compiler/eval/matrix.h"

namespace hlo2cpp::eval {

template <typename T>
class Reflector {
 public:
  // The one whose v has its implied 1 at (row, column) of `packed`, and the rest below that.
  Reflector(const Matrix<T>& packed, int64_t row, int64_t column, T tau) : first_(row), tau_(tau) {
    for (int64_t i = row; i < packed.rows(); ++i) v_.push_back(i == row ? T(1) : packed(i, column));
  }

  // The one whose adjoint clears `column` of `a` below `row`. It is packed in the cleared place.
  static Reflector Clearing(Matrix<T>& a, int64_t row, int64_t column) {
    const T alpha = a(row, column);
    if (a.ColumnNorm(column, row + 1) == 0 && std::imag(alpha) == 0) return {a, row, column, T(0)};
    const Real beta = -std::copysign(a.ColumnNorm(column, row), std::real(alpha));
    a(row, column) = beta;
    for (int64_t i = row + 1; i < a.rows(); ++i) a(i, column) /= alpha - beta;
    return {a, row, column, (beta - alpha) / beta};
  }

  T tau() const { return tau_; }

  // A = H A, or H' A if `adjoint`, in the columns from `first_column` on.
  void ApplyOnLeft(Matrix<T>& a, bool adjoint, int64_t first_column = 0) const {
    if (tau_ == T(0)) return;
    for (int64_t j = first_column; j < a.columns(); ++j) {
      T sum = 0;
      for (int64_t i = first_; i < a.rows(); ++i) sum += Conj(v_[i - first_]) * a(i, j);
      sum *= adjoint ? Conj(tau_) : tau_;
      for (int64_t i = first_; i < a.rows(); ++i) a(i, j) -= v_[i - first_] * sum;
    }
  }

  // A = A H.
  void ApplyOnRight(Matrix<T>& a) const {
    a = a.Adjoint();
    ApplyOnLeft(a, /*adjoint=*/true);
    a = a.Adjoint();
  }

 private:
  int64_t first_;
  T tau_;
  std::vector<T> v_;
};

// One step of a QR factorisation. Returns tau.
template <typename T>
T ClearColumn(Matrix<T>& a, int64_t j) {
  const auto reflector = Reflector<T>::Clearing(a, j, j);
  reflector.ApplyOnLeft(a, /*adjoint=*/true, j + 1);
  return reflector.tau();
}

// Replaces A by R and the reflectors that make Q, where A = Q R.
template <typename T>
void FactorQr(Matrix<T>& a, Matrix<T>& taus) {
  for (int64_t j = 0; j < taus.rows(); ++j) taus(j) = ClearColumn(a, j);
}

// As FactorQr, but takes first the columns whose `order` is not 0, and then always the longest.
// Afterwards `order` says where each column came from, counting from 1.
template <typename T>
void FactorPivotedQr(Matrix<T>& a, Matrix<T>& order, Matrix<T>& taus) {
  const auto exchange = [&](int64_t i, int64_t j) {
    a.SwapColumns(i, j);
    order.SwapRows(i, j);
  };
  int64_t fixed = 0;
  for (int64_t j = 0; j < a.columns(); ++j) {
    const bool is_fixed = order(j) != T(0);
    order(j) = static_cast<Real>(j + 1);
    if (is_fixed) exchange(fixed++, j);
  }
  for (int64_t j = 0; j < taus.rows(); ++j) {
    int64_t longest = j;
    for (int64_t k = j + 1; j >= fixed && k < a.columns(); ++k) {
      if (a.ColumnNorm(k, j) > a.ColumnNorm(longest, j)) longest = k;
    }
    exchange(j, longest);
    taus(j) = ClearColumn(a, j);
  }
}

// Q C, or Q' C if `adjoint`.
template <typename T>
Matrix<T> MultiplyByQ(const Matrix<T>& packed, const Matrix<T>& taus, Matrix<T> c, bool adjoint) {
  for (int64_t step = 0; step < taus.rows(); ++step) {
    const int64_t j = adjoint ? step : taus.rows() - 1 - step;
    Reflector<T>(packed, j, j, taus(j)).ApplyOnLeft(c, adjoint);
  }
  return c;
}

// Replaces A by Q' A Q, which is zero below its subdiagonal, and the reflectors that make Q.
template <typename T>
void ReduceToHessenberg(Matrix<T>& a, Matrix<T>& taus) {
  for (int64_t j = 0; j < taus.rows(); ++j) {
    const auto reflector = Reflector<T>::Clearing(a, j + 1, j);
    reflector.ApplyOnRight(a);
    reflector.ApplyOnLeft(a, /*adjoint=*/true, j + 1);
    taus(j) = reflector.tau();
  }
}

// The same for the Hermitian matrix in A's lower triangle, which comes out tridiagonal and real.
template <typename T>
void ReduceToTridiagonal(Matrix<T>& a, Matrix<T>& diagonal, Matrix<T>& subdiagonal,
                         Matrix<T>& taus) {
  Matrix<T> full = a.MirroredFromLower();
  ReduceToHessenberg(full, taus);
  for (int64_t i = 0; i < a.rows(); ++i) {
    for (int64_t j = 0; j < i; ++j) a(i, j) = full(i, j);
    diagonal(i) = a(i, i) = std::real(full(i, i));
    if (i > 0) subdiagonal(i - 1) = a(i, i - 1);
  }
}

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_HOUSEHOLDER_H_
