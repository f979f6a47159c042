// The singular value decomposition, by Golub and Kahan's implicit QR on the bidiagonal form, with
// Demmel and Kahan's test for convergence and their sweep without a shift.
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
#include "runtime/linalg/reflector_blocks-inl.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/unreduced_block-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Part of U B V', where B is upper bidiagonal.
template <typename T>
struct BidiagonalBlock {
  using R = Real<T>;

  UnreducedBlock<R> b;
  Basis<T> u;
  Basis<T> v;

  // Drops each e that barely moves any singular value, or else sweeps once.
  void Step() const {
    if (b.last() == 1) return DiagonalisePair();
    constexpr R kTolerance = 4 * kEpsilon<R>;
    bool split = false;
    // The 1-norm of column i of B's inverse, and of the whole inverse.
    R column = 1 / Magnitude(b.d(0)), inverse_norm = column;
    R norm = Magnitude(b.d(0));
    for (size_t i = 0; i < b.last(); ++i) {
      const R e = Magnitude(b.e(i)), d = Magnitude(b.d(i + 1));
      const R effect = e * column;
      if (effect <= kTolerance || e <= kTiny<R> || (i + 1 == b.last() && e <= kTolerance * d)) {
        b.e(i) = 0;
        split = true;
      }
      column = (1 + effect) * (1 / d);
      inverse_norm = Max(inverse_norm, column);
      norm = Max(norm, Max(d, e));
    }
    if (split) return;
    // A shift brings errors of epsilon times the norm, which would swamp the smallest value.
    if (norm * inverse_norm < 1 / Sqrt(kEpsilon<R>)) {
      SweepWithShift();
    } else {
      SweepWithoutShift();
    }
  }

  // A block of two is solved outright: the larger value from an eigenvector of B'B, and the smaller
  // from the determinant, which cannot cancel.
  void DiagonalisePair() const {
    const R f = b.d(0), g = b.e(0), h = b.d(1);
    const R scale = 1 / PowerOfTwoNear(Max(Max(Magnitude(f), Magnitude(h)), Magnitude(g)));
    const R sf = f * scale, sg = g * scale, sh = h * scale;
    const R half_gap = ((sf - sh) * (sf + sh) - sg * sg) / 2, coupling = sf * sg;
    const R lead = Magnitude(half_gap) + Hypot(half_gap, coupling);
    const Rotation<R> right =
        RotationAlong(half_gap < 0 ? coupling : lead, half_gap < 0 ? lead : coupling);
    const Rotation<R> left = RotationAlong(MulAdd(right.c, f, right.s * g), right.s * h);
    b.d(0) = left.length;
    b.d(1) = Magnitude(f) < Magnitude(h) ? h / left.length * f : f / left.length * h;
    b.e(0) = 0;
    b.Rotate(v, 0, right);
    b.Rotate(u, 0, left);
  }

  // The rotation that starts a QR step on B'B.
  Rotation<R> FirstRotation() const {
    // B is well conditioned, so the scale of any diagonal element keeps all squares in range.
    const R scale = 1 / PowerOfTwoNear(b.d(0));
    const size_t last = b.last();
    const R d0 = b.d(0) * scale, d1 = b.d(last - 1) * scale, d2 = b.d(last) * scale;
    const R e1 = last > 1 ? b.e(last - 2) * scale : 0, e2 = b.e(last - 1) * scale;
    const R offset = WilkinsonOffset((d1 - d2) * (d1 + d2) + (e1 - e2) * (e1 + e2), d1 * e2);
    return RotationAlong((d0 - d2) * (d0 + d2) - e2 * e2 - offset, d0 * (b.e(0) * scale));
  }

  void SweepWithShift() const {
    Rotation<R> right = FirstRotation();
    R d = b.d(0), e = b.e(0);
    for (size_t i = 0;; ++i) {
      const R above = MulAdd(right.c, e, -right.s * d);
      const R next = right.c * b.d(i + 1);
      const Rotation<R> left = RotationAlong(MulAdd(right.c, d, right.s * e), right.s * b.d(i + 1));
      b.d(i) = left.length;
      d = MulAdd(left.c, next, -left.s * above);
      const R lead = MulAdd(left.c, above, left.s * next);
      b.Rotate(v, i, right);
      b.Rotate(u, i, left);
      if (i + 1 == b.last()) {
        b.e(i) = lead;
        b.d(i + 1) = d;
        return;
      }
      right = RotationAlong(lead, left.s * b.e(i + 1));
      b.e(i) = right.length;
      e = left.c * b.e(i + 1);
    }
  }

  // Subtracts nothing, so that every element keeps its relative accuracy. It also splits off a zero
  // on the diagonal.
  void SweepWithoutShift() const {
    Rotation<R> right{1, 0, 0}, left{1, 0, 0};
    for (size_t i = 0; i < b.last(); ++i) {
      right = RotationAlong(b.d(i) * right.c, b.e(i));
      if (i > 0) b.e(i - 1) = left.s * right.length;
      left = RotationAlong(left.c * right.length, b.d(i + 1) * right.s);
      b.d(i) = left.length;
      b.Rotate(v, i, right);
      b.Rotate(u, i, left);
    }
    const R rest = b.d(b.last()) * right.c;
    b.e(b.last() - 1) = rest * left.s;
    b.d(b.last()) = rest * left.c;
  }
};

// Turns d into descending singular values, and returns whether that converged. e[i] lies to the
// right of d[i].
template <typename T, typename R>
bool DiagonaliseBidiagonal(R* d, R* e, size_t n, const Basis<T>& u, const Basis<T>& v) {
  const bool converged = IterateUntilDiagonal(d, e, n, [&](UnreducedBlock<R> block) HWY_ATTR {
    // Seen from its other end, a block is upper bidiagonal only if it is also transposed.
    BidiagonalBlock<T>{block, block.reversed() ? v : u, block.reversed() ? u : v}.Step();
  });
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
  return converged;
}

// Decomposes a matrix with no more columns than rows, which it destroys, and returns LAPACK's info.
// `u` takes `u_cols` vectors.
template <typename T>
int32_t DecomposeTall(Matrix<T> columns, size_t rows, size_t cols, size_t u_cols, Real<T>* values,
                      const Basis<T>& u, const Basis<T>& v, Scratch scratch) {
  using R = Real<T>;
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
    FormProduct<T>({columns, left_tau, cols, 0}, rows, u_cols, u.vectors, spare[0], scratch);
    FormProduct<T>({right, right_tau, OffDiagonalLength(cols), 1}, cols, cols, v.vectors, spare[0],
                   scratch);
  }
  if (!DiagonaliseBidiagonal(values, e, cols, u, v)) return 1;
  for (size_t k = 0; k < cols; ++k) values[k] *= unit;
  return 0;
}

}  // namespace linalg

// LAPACK's gesdd and gesvd: A = U diag(values) Vt, with the values descending. `info` is -4 if A is
// not finite and 1 if the iteration gives up, and the results are then NaN. `spent`, which LAPACK
// works in, is zero, and so are vectors that are not asked for.
template <typename T>
void Gesvd(const Workers& workers, size_t batch, size_t rows, size_t cols, SingularVectors shape,
           bool with_vectors, const T* a, T* spent, linalg::Real<T>* values, T* u, T* vt,
           int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  const size_t small = Min(rows, cols), large = Max(rows, cols);
  const bool full = shape == SingularVectors::kFull;
  const size_t u_cols = full ? rows : small, vt_rows = full ? cols : small;
  const size_t long_vectors = full && with_vectors ? large : small;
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
