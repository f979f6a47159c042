// Eigenvalues and eigenvectors of a Hermitian matrix, by implicit QL on its tridiagonal form.
#if defined(HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_HERMITIAN_EIGEN_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/rotation-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/tridiagonal_form-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// One sweep with Wilkinson's shift, from d[last] up to d[first]. e[i] joins d[i] and d[i + 1].
template <typename T, typename R>
void SweepTridiagonal(R* d, R* e, size_t first, size_t last, const Basis<T> basis) {
  const R ratio = (d[first + 1] - d[first]) / (2 * e[first]);
  const R shift = d[first] - e[first] / (ratio + CopySign(Hypot(ratio, R(1)), ratio));
  R lead = d[last] - shift;
  R moved = 0;  // What the previous rotation took from this diagonal element.
  Rotation<R> rotation{1, 1, 0};
  for (size_t i = last; i-- > first;) {
    const R kept = rotation.c * e[i];
    rotation = RotationAlong(lead, rotation.s * e[i]);
    e[i + 1] = rotation.length;
    const R below = d[i + 1] - moved;
    const R mixed = MulAdd(d[i] - below, rotation.s, 2 * kept * rotation.c);
    moved = rotation.s * mixed;
    d[i + 1] = below + moved;
    lead = MulAdd(rotation.c, mixed, -kept);
    basis.Rotate(i + 1, i, rotation);
  }
  d[first] -= moved;
  e[first] = lead;
  e[last] = 0;
}

// Turns d into ascending eigenvalues, and returns whether that converged. `e` has n elements.
template <typename T, typename R>
bool DiagonaliseTridiagonal(R* d, R* e, size_t n, const Basis<T>& basis) {
  size_t sweeps_left = kMaxSweepsPerValue * n;
  for (size_t first = 0; first < n;) {
    size_t last = first;
    while (last + 1 < n && !IsNegligible(e[last], d[last], d[last + 1])) ++last;
    if (last == first) {
      ++first;
    } else {
      if (sweeps_left-- == 0) return false;
      SweepTridiagonal(d, e, first, last, basis);
    }
  }
  for (size_t i = 0; i < n; ++i) {
    size_t least = i;
    for (size_t j = i + 1; j < n; ++j) least = d[j] < d[least] ? j : least;
    Swap(d[i], d[least]);
    basis.Exchange(i, least);
  }
  return true;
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
    e[j] = j + 1 < n ? Re(columns[j][j + 1]) : 0;
  }
  if (with_vectors) {
    FormProduct<T>({columns, tau, OffDiagonalLength(n), 1}, n, n, basis.vectors, spare[0]);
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
