// The singular value decomposition, by Golub and Kahan's implicit QR on the bidiagonal form.
#if defined(HLO2CPP_RUNTIME_LINALG_SVD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_SVD_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_SVD_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_SVD_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// U B V', where B is upper bidiagonal with a norm near 1, and e[i] lies to the right of d[i].
template <typename T>
struct Bidiagonal {
  using R = Real<T>;

  R* d;
  R* e;
  size_t n;
  Basis<T> u;
  Basis<T> v;

  // Turns d into descending singular values, and returns whether that converged.
  bool Diagonalise() const {
    size_t sweeps_left = kMaxSweepsPerValue * n;
    for (size_t last = OffDiagonalLength(n); last > 0;) {
      size_t first = last;
      while (first > 0 && !IsNegligible(e[first - 1], d[first - 1], d[first])) --first;
      if (first > 0) e[first - 1] = 0;
      if (first == last) {
        --last;
        continue;
      }
      if (sweeps_left-- == 0) return false;
      size_t zero = first;
      while (zero < last && Magnitude(d[zero]) > kEpsilon<R> * Magnitude(e[zero])) ++zero;
      if (zero < last) {
        ClearRow(zero, last);
      } else {
        Sweep(first, last);
      }
    }
    Sort();
    return true;
  }

  // A zero on the diagonal would stall the sweeps. Rotating its row away splits the matrix there.
  void ClearRow(size_t row, size_t last) const {
    R bulge = e[row];
    d[row] = e[row] = 0;
    for (size_t j = row + 1; j <= last; ++j) {
      const Rotation<R> rotation = RotationAlong(d[j], bulge);
      d[j] = rotation.length;
      u.Rotate(j, row, rotation);
      if (j == last) break;
      bulge = -rotation.s * e[j];
      e[j] *= rotation.c;
    }
  }

  // The smaller singular value of the 2 by 2 block that ends at `last`.
  R Shift(size_t last) const {
    const R a = Magnitude(d[last - 1]), b = Magnitude(d[last]);
    return 2 * a / (Hypot(a + b, e[last - 1]) + Hypot(a - b, e[last - 1])) * b;
  }

  void Sweep(size_t first, size_t last) const {
    const R shift = Shift(last);
    R lead = (Magnitude(d[first]) - shift) * (CopySign(R(1), d[first]) + shift / d[first]);
    R bulge = e[first];
    for (size_t i = first; i < last; ++i) {
      const Rotation<R> right = RotationAlong(lead, bulge);
      if (i > first) e[i - 1] = right.length;
      const R above = MulAdd(right.c, e[i], -right.s * d[i]);
      const R next = right.c * d[i + 1];
      const Rotation<R> left =
          RotationAlong(MulAdd(right.c, d[i], right.s * e[i]), right.s * d[i + 1]);
      d[i] = left.length;
      d[i + 1] = MulAdd(left.c, next, -left.s * above);
      lead = MulAdd(left.c, above, left.s * next);
      if (i + 1 < last) {
        bulge = left.s * e[i + 1];
        e[i + 1] *= left.c;
      }
      v.Rotate(i, i + 1, right);
      u.Rotate(i, i + 1, left);
    }
    e[last - 1] = lead;
  }

  void Sort() const {
    for (size_t i = 0; i < n; ++i) {
      if (d[i] < 0) ScaleRow(v.vectors[i], T(-1), 0, v.length);
      d[i] = Magnitude(d[i]);
    }
    for (size_t i = 0; i < n; ++i) {
      size_t largest = i;
      for (size_t j = i + 1; j < n; ++j) largest = d[j] > d[largest] ? j : largest;
      Swap(d[i], d[largest]);
      u.Exchange(i, largest);
      v.Exchange(i, largest);
    }
  }
};

// Decomposes a matrix with no more columns than rows, which it destroys, and returns LAPACK's info.
// `u` takes `u_cols` vectors.
template <typename T>
int32_t DecomposeTall(Matrix<T> columns, size_t rows, size_t cols, size_t u_cols, Real<T>* values,
                      const Basis<T>& u, const Basis<T>& v, Scratch scratch) {
  using R = Real<T>;
  constexpr int32_t kInfoNotFinite = -4;
  const Matrix<T> spare = scratch.TakeRows<T>(2, rows);
  const Matrix<T> right = scratch.TakeRows<T>(cols, cols);
  T* const left_tau = scratch.TakeRow<T>(cols);
  T* const right_tau = scratch.TakeRow<T>(cols);
  R* const e = scratch.TakeRow<R>(cols);
  const R unit = Normalise(columns, cols, rows);
  if (unit != unit) return kInfoNotFinite;

  ClearRows(right, cols, cols);
  for (size_t k = 0; k < cols; ++k) {
    left_tau[k] = ClearBelowDiagonal(columns, rows, cols, k, spare[0]);
    values[k] = Re(columns[k][k]);
    if (k + 1 == cols) break;
    for (size_t j = k + 1; j < cols; ++j) right[k][j] = Conj(columns[j][k]);
    right_tau[k] = MakeReflector(right[k], k + 1, cols);
    e[k] = Re(right[k][k + 1]);
    UnpackReflector(right[k], k + 1, cols, spare[0]);
    ReflectFromRight(spare[0], right_tau[k], k + 1, columns, cols, k + 1, rows, spare[1]);
  }
  if (u.length > 0) {
    FormProduct<T>({columns, left_tau, cols, 0}, rows, u_cols, u.vectors, spare[0]);
    FormProduct<T>({right, right_tau, OffDiagonalLength(cols), 1}, cols, cols, v.vectors, spare[0]);
  }
  if (!Bidiagonal<T>{values, e, cols, u, v}.Diagonalise()) return 1;
  for (size_t k = 0; k < cols; ++k) values[k] *= unit;
  return 0;
}

}  // namespace linalg

// LAPACK's gesdd and gesvd: A = U diag(values) Vt, with the values descending. `info` is -4 if A is
// not finite and 1 if the iteration gives up, and the results are then NaN. `spent`, which LAPACK
// works in, is zero.
template <typename T>
void Gesvd(const Workers& workers, size_t batch, size_t rows, size_t cols, SingularVectors mode,
           const T* a, T* spent, linalg::Real<T>* values, T* u, T* vt, int32_t* info,
           std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  const size_t small = Min(rows, cols), large = Max(rows, cols);
  const size_t u_cols = mode == SingularVectors::kThin ? small : rows;
  const size_t vt_rows = mode == SingularVectors::kThin ? small : cols;
  const size_t long_vectors = mode == SingularVectors::kFull ? large : small;
  const bool with_vectors = mode != SingularVectors::kNone;
  // A wide matrix is decomposed through its adjoint, which exchanges U and V.
  const bool tall = rows >= cols;
  ForEachMatrix(workers, batch, 16 * size * small, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(small, large);
    const Basis<T> left{scratch.TakeRows<T>(long_vectors, large), with_vectors ? large : 0};
    const Basis<T> right{scratch.TakeRows<T>(small, small), with_vectors ? small : 0};
    if (tall) {
      LoadColumns(a + b * size, rows, cols, columns);
    } else {
      LoadRows(a + b * size, rows, cols, columns);
      ConjugateRows(columns, rows, cols);
    }
    info[b] = DecomposeTall(columns, large, small, long_vectors, values + b * small, left, right,
                            scratch);
    Fill(spent + b * size, size, T(0));
    if (info[b] != 0) Fill(values + b * small, small, kNan<Real<T>>);
    if (info[b] != 0 || !with_vectors) {
      const T filler = info[b] != 0 ? kNan<Real<T>> : 0;
      Fill(u + b * rows * u_cols, rows * u_cols, filler);
      Fill(vt + b * vt_rows * cols, vt_rows * cols, filler);
      return;
    }
    StoreColumns((tall ? left : right).vectors, rows, u_cols, u + b * rows * u_cols);
    ConjugateRows((tall ? right : left).vectors, vt_rows, cols);
    StoreRows((tall ? right : left).vectors, vt_rows, cols, vt + b * vt_rows * cols);
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_SVD_INL_H_
