// Singular values and Hermitian eigenvalues, by Jacobi's rotations, which find even the small ones
// accurately. The signs of the vectors are arbitrary, and need not be LAPACK's.
#ifndef HLO2CPP_COMPILER_EVAL_JACOBI_H_
#define HLO2CPP_COMPILER_EVAL_JACOBI_H_

#include <cmath>
#include <limits>
#include <optional>

#include "compiler/eval/householder.h"
#include "compiler/eval/matrix.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace hlo2cpp::eval {

// The rotation that makes the Hermitian matrix [pp pq; pq' qq] diagonal.
template <typename T>
class JacobiRotation {
 public:
  // There is none if pq is already negligible.
  static std::optional<JacobiRotation> Clearing(Real pp, T pq, Real qq) {
    constexpr Real kTolerance = 4 * std::numeric_limits<Real>::epsilon();
    const Real size = std::abs(pq);
    if (size <= kTolerance * std::sqrt(std::abs(pp)) * std::sqrt(std::abs(qq))) return std::nullopt;
    const Real half_gap = (qq - pp) / 2;
    const Real tangent = size / (half_gap + std::copysign(std::hypot(size, half_gap), half_gap));
    const Real cosine = 1 / std::hypot(Real{1}, tangent);
    return JacobiRotation(cosine, tangent * cosine * (pq / size), tangent * size);
  }

  // What the rotation takes from pp and adds to qq.
  Real transfer() const { return transfer_; }

  void ApplyToColumns(Matrix<T>& a, int64_t p, int64_t q) const {
    for (int64_t i = 0; i < a.rows(); ++i) {
      const T x = a(i, p);
      const T y = a(i, q);
      a(i, p) = cosine_ * x - Conj(sine_) * y;
      a(i, q) = sine_ * x + cosine_ * y;
    }
  }

 private:
  JacobiRotation(Real cosine, T sine, Real transfer)
      : cosine_(cosine), sine_(sine), transfer_(transfer) {}

  Real cosine_;
  T sine_;
  Real transfer_;
};

// Calls rotate(p, q) for all p < q < n, until it returns false for every pair.
inline void SweepPairs(int64_t n, llvm::function_ref<bool(int64_t, int64_t)> rotate) {
  constexpr int kMaxSweeps = 60;  // Convergence is quadratic, and usually takes about ten.
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < kMaxSweeps; ++sweep) {
    rotated = false;
    for (int64_t p = 0; p < n; ++p) {
      for (int64_t q = p + 1; q < n; ++q) rotated |= rotate(p, q);
    }
  }
}

// Replaces A by A V, whose columns are orthogonal and descend in length. Returns the unitary V.
template <typename T>
Matrix<T> OrthogonaliseColumns(Matrix<T>& a) {
  const int64_t n = a.columns();
  auto v = Matrix<T>::Identity(n, n);
  const auto inner = [&](int64_t p, int64_t q) {
    T sum = 0;
    for (int64_t i = 0; i < a.rows(); ++i) sum += Conj(a(i, p)) * a(i, q);
    return sum;
  };
  SweepPairs(n, [&](int64_t p, int64_t q) {
    const auto rotation =
        JacobiRotation<T>::Clearing(std::real(inner(p, p)), inner(p, q), std::real(inner(q, q)));
    if (!rotation) return false;
    rotation->ApplyToColumns(a, p, q);
    rotation->ApplyToColumns(v, p, q);
    return true;
  });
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
Matrix<T> DecomposeHermitian(Matrix<T> a, Matrix<T>& values) {
  const int64_t n = a.rows();
  auto vectors = Matrix<T>::Identity(n, n);
  for (int64_t j = 0; j < n; ++j) values(j) = a(j, j);
  SweepPairs(n, [&](int64_t p, int64_t q) {
    const auto rotation =
        JacobiRotation<T>::Clearing(std::real(values(p)), a(p, q), std::real(values(q)));
    if (!rotation) return false;
    values(p) -= rotation->transfer();
    values(q) += rotation->transfer();
    rotation->ApplyToColumns(vectors, p, q);
    rotation->ApplyToColumns(a, p, q);
    for (int64_t j = 0; j < n; ++j) {
      a(p, j) = Conj(a(j, p));
      a(q, j) = Conj(a(j, q));
    }
    a(p, q) = a(q, p) = 0;
    return true;
  });
  for (int64_t p = 0; p < n; ++p) {
    for (int64_t q = p + 1; q < n; ++q) {
      if (std::real(values(q)) < std::real(values(p))) {
        values.SwapRows(p, q);
        vectors.SwapColumns(p, q);
      }
    }
  }
  return vectors;
}

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_JACOBI_H_
