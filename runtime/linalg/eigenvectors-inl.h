// Left and right eigenvectors, from a Schur form Z T Z' in which T is complex and triangular.
#if defined(HLO2CPP_RUNTIME_LINALG_EIGENVECTORS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_EIGENVECTORS_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_EIGENVECTORS_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_EIGENVECTORS_INL_H_
#endif

#include <cstddef>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/schur-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Copies a Schur form to complex numbers, and splits each 2 by 2 block.
template <typename T, typename C>
void MakeTriangular(const Hessenberg<T>& form, const Hessenberg<C>& triangular) {
  for (size_t i = 0; i < form.n; ++i) {
    for (size_t j = 0; j < form.n; ++j) {
      triangular.h[i][j] = form.h[i][j];
      triangular.z.vectors[i][j] = form.z.vectors[i][j];
    }
  }
  if constexpr (kIsReal<T>) {
    for (size_t k = 0; k + 1 < form.n; ++k) {
      if (form.h[k + 1][k] == 0) continue;
      const C gap(0, form.ImaginaryPart(k));
      triangular.Transform(k, RotationAlong(gap, C(form.h[k + 1][k])), k, k + 1);
      // Exact conjugates, or the vector of a real eigenvalue nearby would not come out real.
      triangular.h[k][k] = form.h[k][k] + gap;
      triangular.h[k + 1][k + 1] = form.h[k][k] - gap;
    }
  }
}

// Replaces y[begin, end) by a multiple of the solution of (value - T) x = y, or of the adjoint
// system if `adjoint`. The first `known` elements to be solved for are taken as they are.
template <typename C>
void SolveShifted(Matrix<C> t, C value, bool adjoint, size_t begin, size_t end, size_t known,
                  C* y) {
  const Real<C> least_gap = Max(kEpsilon<Real<C>> * Magnitude(value), kTiny<Real<C>>);
  for (size_t step = known; step < end - begin; ++step) {
    const size_t i = adjoint ? begin + step : end - 1 - step;
    C sum = y[i];
    for (size_t j = adjoint ? begin : i + 1; j < (adjoint ? i : end); ++j) {
      sum = MulAdd(adjoint ? Conj(t[j][i]) : t[i][j], y[j], sum);
    }
    C gap = adjoint ? Conj(value - t[i][i]) : value - t[i][i];
    if (Magnitude(gap) < least_gap) gap = least_gap;
    // No element may exceed 1: beside a repeated eigenvalue they would soon overflow.
    if (Magnitude(sum) > Magnitude(gap)) {
      ScaleRow(y, C(Magnitude(gap) / Magnitude(sum)), begin, end);
      sum /= Magnitude(sum);
      gap /= Magnitude(gap);
    }
    y[i] = sum / gap;
  }
}

// x = Z y, where y is zero outside [begin, end).
template <typename C>
void Combine(const Basis<C>& z, const C* y, size_t begin, size_t end, C* x) {
  Fill(x, z.length, C(0));
  for (size_t j = begin; j < end; ++j) SubtractMultiple(x, -y[j], z.vectors[j], 0, z.length);
}

// Sets x to an eigenvector for T's element k. `y` is spare.
template <typename C>
void SchurEigenvector(const Hessenberg<C>& form, size_t k, MatrixSide side, C* y, C* x) {
  const bool left = side == MatrixSide::kLeft;
  const size_t begin = left ? k : 0, end = left ? form.n : k + 1;
  Fill(y, form.n, C(0));
  y[k] = 1;
  SolveShifted(form.h, form.h[k][k], left, begin, end, 1, y);
  Combine(form.z, y, begin, end, x);
}

// Turns x toward the vector with the least residual for `value`, which is a singular vector of
// value - A, by one step of inverse iteration. `y` is spare.
template <typename C>
void RefineEigenvector(const Hessenberg<C>& form, C value, MatrixSide side, C* y, C* x) {
  const auto& [t, n, z] = form;
  for (size_t j = 0; j < n; ++j) y[j] = InnerProduct(z.vectors[j], x, 0, n);
  SolveShifted(t, value, side != MatrixSide::kLeft, 0, n, 0, y);
  SolveShifted(t, value, side == MatrixSide::kLeft, 0, n, 0, y);
  Combine(z, y, 0, n, x);
}

// Both parts of an eigenvector for a real value of a real matrix are eigenvectors. The real part is
// the one that is independent of the other vectors, but beside a defective value it can drown in an
// imaginary part that grew from rounding errors.
template <typename C>
void MakeReal(C* x, size_t n) {
  Real<C> real = 0, imaginary = 0;
  for (size_t i = 0; i < n; ++i) {
    real += Magnitude(Re(x[i]));
    imaginary += Magnitude(Im(x[i]));
  }
  for (size_t i = 0; i < n; ++i) x[i] = imaginary > 4 * real ? Im(x[i]) : Re(x[i]);
}

// Gives x unit length, with its largest component real.
template <typename C>
void NormaliseEigenvector(C* x, size_t n) {
  ScaleRow(x, C(1 / EuclideanNorm(x, 0, n)), 0, n);
  size_t largest = 0;
  for (size_t i = 1; i < n; ++i) largest = AbsSquared(x[i]) > AbsSquared(x[largest]) ? i : largest;
  ScaleRow(x, Conj(x[largest]) / Sqrt(AbsSquared(x[largest])), 0, n);
  x[largest] = Re(x[largest]);
}

// One side's eigenvectors of a matrix of T, as the columns of a dense matrix.
template <typename T, typename C>
struct Eigenvectors {
  MatrixSide side;
  size_t n;
  const C* values;
  C* columns;

  // A real matrix has real vectors and conjugate pairs, whose second is written with the first.
  bool IsSecondOfPair(size_t k) const { return kIsReal<T> && Im(values[k]) < 0; }

  void Load(size_t k, C* x) const {
    for (size_t i = 0; i < n; ++i) x[i] = columns[i * n + k];
  }

  // Stores a multiple of x.
  void Store(size_t k, C* x) const {
    const bool is_real = kIsReal<T> && Im(values[k]) == 0;
    if (is_real) MakeReal(x, n);
    NormaliseEigenvector(x, n);
    for (size_t i = 0; i < n; ++i) {
      columns[i * n + k] = x[i];
      if (kIsReal<T> && !is_real) columns[i * n + k + 1] = Conj(x[i]);
    }
  }

  // Whether rounding explains the residual of x, where `values` belong to `a * scale`.
  bool IsAccurate(size_t k, const C* x, const T* a, Real<T> scale, Real<T> largest) const {
    const bool left = side == MatrixSide::kLeft;
    const Real<T> tolerance = static_cast<Real<T>>(8 + n) * kEpsilon<Real<T>> * (largest * scale);
    for (size_t i = 0; i < n; ++i) {
      C residual = -(left ? Conj(values[k]) : values[k]) * x[i];
      for (size_t j = 0; j < n; ++j) {
        residual += (left ? Conj(a[j * n + i]) : a[i * n + j]) * scale * x[j];
      }
      if (Magnitude(residual) > tolerance) return false;
    }
    return true;
  }
};

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_EIGENVECTORS_INL_H_
