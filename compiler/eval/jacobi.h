// Singular values and Hermitian eigenvalues, by the one-sided Jacobi method. The signs of the
// vectors are arbitrary, and need not be LAPACK's.
#ifndef HLO2CPP_COMPILER_EVAL_JACOBI_H_
#define HLO2CPP_COMPILER_EVAL_JACOBI_H_

#include <cmath>
#include <limits>

#include "compiler/eval/householder.h"
#include "compiler/eval/matrix.h"

namespace hlo2cpp::eval {

// Rotates the columns p and q of A until they are orthogonal, and those of V alike. Returns false
// if they already were.
template <typename T>
bool RotateColumns(Matrix<T>& a, Matrix<T>& v, int64_t p, int64_t q) {
  const Real p_norm = a.ColumnNorm(p);
  const Real q_norm = a.ColumnNorm(q);
  T inner = 0;
  for (int64_t i = 0; i < a.rows(); ++i) inner += Conj(a(i, p)) * a(i, q);
  const Real overlap = std::abs(inner);
  if (!(overlap > 4 * std::numeric_limits<Real>::epsilon() * p_norm * q_norm)) return false;
  const Real cotangent =
      (q_norm - p_norm) * (q_norm + p_norm) / (2 * overlap);  // Of twice the angle.
  const Real tangent = 1 / (cotangent + std::copysign(std::hypot(Real{1}, cotangent), cotangent));
  const Real cosine = 1 / std::hypot(Real{1}, tangent);
  const T sine = tangent * cosine * (inner / overlap);
  for (Matrix<T>* matrix : {&a, &v}) {
    for (int64_t i = 0; i < matrix->rows(); ++i) {
      const T x = (*matrix)(i, p);
      const T y = (*matrix)(i, q);
      (*matrix)(i, p) = cosine * x - Conj(sine) * y;
      (*matrix)(i, q) = sine * x + cosine * y;
    }
  }
  return true;
}

// Replaces A by A V, whose columns are orthogonal and descend in length. Returns the unitary V.
template <typename T>
Matrix<T> OrthogonaliseColumns(Matrix<T>& a) {
  constexpr int kMaxSweeps = 60;  // Convergence is quadratic, and usually takes about ten.
  const int64_t n = a.columns();
  auto v = Matrix<T>::Identity(n, n);
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < kMaxSweeps; ++sweep) {
    rotated = false;
    for (int64_t p = 0; p < n; ++p) {
      for (int64_t q = p + 1; q < n; ++q) rotated |= RotateColumns(a, v, p, q);
    }
  }
  for (int64_t p = 0; p < n; ++p) {
    for (int64_t q = p + 1; q < n; ++q) {
      if (a.ColumnNorm(q) > a.ColumnNorm(p)) {
        a.SwapColumns(p, q);
        v.SwapColumns(p, q);
      }
    }
  }
  return v;
}

// A = U S V'. The results come with their sizes, which say how many vectors are wanted.
template <typename T>
void DecomposeSingular(Matrix<T> a, Matrix<T>& values, Matrix<T>& u, Matrix<T>& v_adjoint) {
  if (a.rows() < a.columns()) {
    Matrix<T> v = v_adjoint.Adjoint();
    Matrix<T> u_adjoint = u.Adjoint();
    DecomposeSingular(a.Adjoint(), values, v, u_adjoint);
    u = u_adjoint.Adjoint();
    v_adjoint = v.Adjoint();
    return;
  }
  v_adjoint = OrthogonaliseColumns(a).Adjoint();
  // R is now diagonal, and Q has all of U's columns even where A's rank is too low to give them.
  Matrix<T> taus(a.columns(), 1);
  FactorQr(a, taus);
  auto signs = Matrix<T>::Identity(u.rows(), u.columns());
  for (int64_t j = 0; j < a.columns(); ++j) {
    values(j) = std::abs(a(j, j));
    signs(j, j) = std::real(a(j, j)) < 0 ? -1 : 1;
  }
  u = MultiplyByQ(a, taus, signs, /*adjoint=*/false);
}

// The eigenvectors of a Hermitian matrix, as columns, with their values ascending.
template <typename T>
Matrix<T> DecomposeHermitian(const Matrix<T>& a, Matrix<T>& values) {
  const int64_t n = a.rows();
  // shift - A is positive definite, so its singular vectors are its eigenvectors.
  Real shift = 0;
  for (int64_t j = 0; j < n; ++j) shift = std::hypot(shift, 2 * a.ColumnNorm(j));
  auto shifted =
      Matrix<T>::Of(n, n, [&](int64_t i, int64_t j) { return (i == j ? shift : 0) - a(i, j); });
  Matrix<T> vectors = OrthogonaliseColumns(shifted);
  for (int64_t j = 0; j < n; ++j) values(j) = shift - shifted.ColumnNorm(j);
  return vectors;
}

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_JACOBI_H_
