// Eigenvalues and eigenvectors of a Hermitian matrix, by the QR iteration on its tridiagonal form.
#if defined(HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <limits>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/reflector_blocks-inl.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/tridiagonal_form-inl.h"
#include "runtime/linalg/unreduced_block-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Drops each e that is small beside both of its neighbours, and returns whether there was one.
template <typename R>
HWY_INLINE bool SplitTridiagonal(const UnreducedBlock<R>& t) {
  bool split = false;
  for (size_t i = 0; i < t.last(); ++i) {
    const R bound = Magnitude((kEpsilon<R> * t.d(i)) * (kEpsilon<R> * t.d(i + 1)));
    if (t.e(i) * t.e(i) > bound + std::numeric_limits<R>::min()) continue;
    t.e(i) = 0;
    split = true;
  }
  return split;
}

// Factors T - shift as Q R, and forms R Q + shift as it goes. Chasing a bulge instead would find
// each rotation from a difference that cancels in a graded matrix.
template <typename T, typename R>
void SweepTridiagonal(const UnreducedBlock<R> t, const Basis<T> basis) {
  const size_t last = t.last();
  const R corner = t.d(last), offset = WilkinsonOffset(t.d(last - 1) - corner, t.e(last - 1));
  R pivot = t.d(0) - corner - offset;
  Rotation<R> previous{1, 0, 0};
  for (size_t i = 0; i < last; ++i) {
    const Rotation<R> rotation = RotationAlong(pivot, t.e(i));
    const R beside = previous.c * t.e(i), next = t.d(i + 1) - corner - offset;
    const R r_beside = MulAdd(rotation.c, beside, rotation.s * next);
    t.d(i) = MulAdd(rotation.s, r_beside, previous.c * pivot) + offset + corner;
    if (i > 0) t.e(i - 1) = previous.s * rotation.length;
    pivot = MulAdd(rotation.c, next, -rotation.s * beside);
    t.Rotate(basis, i, rotation);
    previous = rotation;
  }
  t.d(last) = previous.c * pivot + offset + corner;
  t.e(last - 1) = previous.s * pivot;
}

// A block of two takes one rotation, by the smaller of the angles that will do.
template <typename T, typename R>
void DiagonalisePair(const UnreducedBlock<R>& t, const Basis<T>& basis) {
  const R offset = WilkinsonOffset(t.d(0) - t.d(1), t.e(0));
  t.Rotate(basis, 0, RotationAlong(t.d(0) - t.d(1) - offset, t.e(0)));
  t.d(0) -= offset;
  t.d(1) += offset;
  t.e(0) = 0;
}

// Turns d into ascending eigenvalues, and returns whether that converged.
template <typename T, typename R>
bool DiagonaliseTridiagonal(R* d, R* e, size_t n, const Basis<T>& basis) {
  const bool converged = IterateUntilDiagonal(d, e, n, [&](UnreducedBlock<R> block) HWY_ATTR {
    if (block.last() == 1) return DiagonalisePair(block, basis);
    if (!SplitTridiagonal(block)) SweepTridiagonal(block, basis);
  });
  for (size_t i = 0; i < n; ++i) {
    size_t least = i;
    for (size_t j = i + 1; j < n; ++j) least = d[j] < d[least] ? j : least;
    Swap(d[i], d[least]);
    basis.Exchange(i, least);
  }
  return converged;
}

// Returns false, with the results unfinished, if `a` is not finite or the iteration gives up.
template <typename T>
bool SolveHermitianEigen(size_t n, MatrixTriangle triangle, bool with_vectors, const T* a,
                         T* vectors, Real<T>* values, Scratch scratch) {
  using R = Real<T>;
  const Matrix<T> columns = scratch.TakeRows<T>(n, n);
  const Basis<T> basis{scratch.TakeRows<T>(n, n), with_vectors ? n : 0};
  const Matrix<T> spare = scratch.TakeRows<T>(2, n);
  T* const tau = scratch.TakeRow<T>(n);
  R* const e = scratch.TakeRow<R>(n);
  LoadHermitian(n, columns, [&](size_t i, size_t j) HWY_ATTR {
    return triangle == MatrixTriangle::kLower ? a[i * n + j] : Conj(a[j * n + i]);
  });
  const R unit = Normalise(columns, n, n);
  if (unit != unit) return false;
  Tridiagonalise(columns, n, tau, spare[0], spare[1]);
  for (size_t j = 0; j < n; ++j) {
    values[j] = Re(columns[j][j]);
    if (j + 1 < n) e[j] = Re(columns[j][j + 1]);
  }
  if (with_vectors) {
    FormProduct<T>({columns, tau, OffDiagonalLength(n), 1}, n, n, basis.vectors, spare[0], scratch);
  } else {
    ClearRows(basis.vectors, n, n);
  }
  if (!DiagonaliseTridiagonal(values, e, n, basis)) return false;
  for (size_t j = 0; j < n; ++j) values[j] *= unit;
  StoreColumns(basis.vectors, n, n, vectors);
  return true;
}

}  // namespace linalg

// LAPACK's syevd and heevd: ascending values, and vectors as columns. A failure gives NaN and an
// `info` of 1.
template <typename T>
void Syev(const Workers& workers, size_t batch, size_t n, MatrixTriangle triangle,
          bool with_vectors, const T* a, T* vectors, linalg::Real<T>* values, int32_t* info,
          std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = n * n;
  ForEachMatrix(workers, batch, 8 * size * n, [&](size_t b, Scratch scratch) HWY_ATTR {
    const bool solved = SolveHermitianEigen(n, triangle, with_vectors, a + b * size,
                                            vectors + b * size, values + b * n, scratch);
    info[b] = solved ? 0 : 1;
    if (solved) return;
    Fill(vectors + b * size, size, T(kNan<Real<T>>));
    Fill(values + b * n, n, kNan<Real<T>>);
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
