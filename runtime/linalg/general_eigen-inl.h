// Eigenvalues and eigenvectors of any square matrix, from its Schur form.
#if defined(HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/schur-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Replaces A by D^-1 A D, where D holds powers of two that make each row about as long as its
// column. That shrinks the norm, and with it the error in the eigenvalues.
template <typename T, typename R>
void Balance(Matrix<T> columns, size_t n, R* scales) {
  constexpr size_t kMaxPasses = 64;
  const R least_scale = Sqrt(kTiny<R>);
  Fill(scales, n, R(1));
  bool changed = true;
  for (size_t pass = 0; pass < kMaxPasses && changed; ++pass) {
    changed = false;
    for (size_t k = 0; k < n; ++k) {
      R column = 0, row = 0;
      for (size_t i = 0; i < n; ++i) {
        column += Magnitude(columns[k][i]);
        row += Magnitude(columns[i][k]);
      }
      if (column < kTiny<R> || row < kTiny<R>) continue;
      const R factor = PowerOfTwoNear(Sqrt(2 * row / column));
      const R scale = scales[k] * factor;
      const bool helps = column * factor + row / factor < R(0.95) * (column + row);
      if (!helps || scale < least_scale || scale > 1 / least_scale) continue;
      for (size_t i = 0; i < n; ++i) {
        columns[k][i] *= factor;
        columns[i][k] /= factor;
      }
      scales[k] = scale;
      changed = true;
    }
  }
}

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
    }
  }
}

// Sets x to Z times an eigenvector of the triangular matrix, found by substitution. `y` is spare.
template <typename C>
void SchurEigenvector(const Hessenberg<C>& form, size_t k, MatrixSide side, C* y, C* x) {
  using R = Real<C>;
  const auto& [t, n, z] = form;
  // A left eigenvector is a right one of the adjoint, which is lower triangular.
  const bool left = side == MatrixSide::kLeft;
  const size_t count = left ? n - k : k + 1;
  const size_t first = left ? k : 0;
  const R least_gap = Max(kEpsilon<R> * Magnitude(t[k][k]), kTiny<R>);
  Fill(y, n, C(0));
  y[k] = 1;
  for (size_t step = 1; step < count; ++step) {
    const size_t i = left ? k + step : k - step;
    C sum = 0;
    for (size_t j = left ? k : i + 1; j < (left ? i : k + 1); ++j) {
      sum = MulAdd(left ? Conj(t[j][i]) : t[i][j], y[j], sum);
    }
    const C gap = left ? Conj(t[k][k] - t[i][i]) : t[k][k] - t[i][i];
    y[i] = sum / (Magnitude(gap) < least_gap ? C(least_gap) : gap);
    if (Magnitude(y[i]) > 1) ScaleRow(y, C(1 / Magnitude(y[i])), first, first + count);
  }
  Fill(x, n, C(0));
  for (size_t j = first; j < first + count; ++j) SubtractMultiple(x, -y[j], z.vectors[j], 0, n);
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

// Writes the eigenvectors of the matrix that was balanced by `scales` as columns. Those of a real
// matrix are real or come in conjugate pairs, as `imaginary` tells.
template <typename T, typename C>
void StoreEigenvectors(const Hessenberg<C>& form, MatrixSide side, const Real<T>* scales,
                       const T* imaginary, Matrix<C> spare, C* vectors) {
  const size_t n = form.n;
  C* const x = spare[0];
  for (size_t k = 0; k < n; ++k) {
    if (kIsReal<T> && Re(imaginary[k]) < 0) {
      ConjugateRows(spare, 1, n);
    } else {
      SchurEigenvector(form, k, side, spare[1], x);
      for (size_t i = 0; i < n; ++i) x[i] *= side == MatrixSide::kLeft ? 1 / scales[i] : scales[i];
      NormaliseEigenvector(x, n);
    }
    const bool is_real = kIsReal<T> && imaginary[k] == T(0);
    for (size_t i = 0; i < n; ++i) vectors[i * n + k] = is_real ? C(Re(x[i])) : x[i];
  }
}

}  // namespace linalg

// LAPACK's geev, with complex vectors even for a real matrix. `info` is -4 if A is not finite and 1
// if the iteration gives up, and the results are then NaN. Vectors not asked for are zero.
template <typename T, typename C>
void Geev(const Workers& workers, size_t batch, size_t n, bool with_left, bool with_right,
          const T* a, T* values, T* imaginary, C* left, C* right, int32_t* info,
          std::byte* /*shared*/) {
  using namespace linalg;
  using R = Real<T>;
  constexpr int32_t kInfoNotFinite = -4;
  const size_t size = n * n;
  const size_t length = with_left || with_right ? n : 0;
  ForEachMatrix(workers, batch, 16 * size * n, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Hessenberg<T> form{scratch.TakeRows<T>(n, n), n, {scratch.TakeRows<T>(n, n), length}};
    const Hessenberg<C> triangular{scratch.TakeRows<C>(n, n), n, {scratch.TakeRows<C>(n, n), n}};
    const Matrix<C> spare = scratch.TakeRows<C>(2, n);
    R* const scales = scratch.TakeRow<R>(n);
    T* const parts = kIsReal<T> ? imaginary + b * n : nullptr;
    LoadColumns(a + b * size, n, n, form.h);
    R unit = Normalise(form.h, n, n);
    info[b] = kInfoNotFinite;
    if (unit == unit) {
      Balance(form.h, n, scales);
      unit *= Normalise(form.h, n, n);
      info[b] = ComputeSchurForm(form, scratch) ? 0 : 1;
    }
    StoreEigenvalues(form, info[b] == 0 ? unit : kNan<R>, values + b * n, parts);
    Fill(left + b * size, size, C(info[b] == 0 ? 0 : kNan<R>));
    Fill(right + b * size, size, C(info[b] == 0 ? 0 : kNan<R>));
    if (info[b] != 0 || length == 0) return;
    MakeTriangular(form, triangular);
    if (with_left)
      StoreEigenvectors(triangular, MatrixSide::kLeft, scales, parts, spare, left + b * size);
    if (with_right)
      StoreEigenvectors(triangular, MatrixSide::kRight, scales, parts, spare, right + b * size);
  });
}

// For a complex matrix, whose eigenvalues are one array.
template <typename T>
void Geev(const Workers& workers, size_t batch, size_t n, bool with_left, bool with_right,
          const T* a, T* values, T* left, T* right, int32_t* info, std::byte* shared) {
  Geev<T, T>(workers, batch, n, with_left, with_right, a, values, nullptr, left, right, info,
             shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
