// Reduction of a Hermitian matrix to a real tridiagonal one.
#if defined(HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_FORM_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_FORM_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_FORM_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_FORM_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Fills both triangles of `columns` from the lower triangle of element(row, col).
template <typename T, typename Element>
void LoadHermitian(size_t n, Matrix<T> columns, const Element& element) {
  ClearRows(columns, n, n);
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < i; ++j) {
      columns[j][i] = element(i, j);
      columns[i][j] = Conj(columns[j][i]);
    }
    columns[i][i] = Re(element(i, i));
  }
}

// Leaves the tridiagonal matrix and its reflectors in the lower triangle, and junk in the upper.
// Updating both triangles keeps every loop along a column. `v` and `w` are spare columns.
template <typename T>
void Tridiagonalise(Matrix<T> columns, size_t n, T* tau, T* v, T* w) {
  using S = Simd<T>;
  for (size_t k = 1; k < n; ++k) {
    const T factor = tau[k - 1] = MakeReflector(columns[k - 1], k, n);
    if (factor == T(0)) continue;
    UnpackReflector(columns[k - 1], k, n, v);
    MultiplyByReflector(columns, n, v, factor, k, k, n, w);
    SubtractMultiple(w, factor * InnerProduct(w, v, k, n) / Real<T>(2), v, k, n);
    // A -= v w' + w v'
    for (size_t j = k; j < n; ++j) {
      const auto of_v = S::Set(Conj(w[j])), of_w = S::Set(Conj(v[j]));
      T* const column = columns[j];
      for (size_t i = VectorStart<T>(k); i < n; i += S::Lanes()) {
        const auto partial = S::NegMulAdd(of_v, S::Load(v + i), S::Load(column + i));
        S::Store(S::NegMulAdd(of_w, S::Load(w + i), partial), column + i);
      }
    }
  }
}

}  // namespace linalg

// LAPACK's sytrd and hetrd. The other triangle is passed through.
template <typename T>
void Sytrd(const Workers& workers, size_t batch, size_t n, MatrixTriangle triangle, const T* a,
           T* packed, linalg::Real<T>* diagonal, linalg::Real<T>* off_diagonal, T* tau,
           int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = n * n;
  const size_t steps = OffDiagonalLength(n);
  // The upper triangle is reduced from its last column: it is the lower one, with indices reversed.
  const bool lower = triangle == MatrixTriangle::kLower;
  const auto place = [&](size_t i, size_t count) HWY_ATTR { return lower ? i : count - 1 - i; };
  ForEachMatrix(workers, batch, size * n, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(n, n);
    const Matrix<T> spare = scratch.TakeRows<T>(2, n);
    T* const factors = tau + b * steps;
    LoadHermitian(n, columns, [&](size_t i, size_t j) HWY_ATTR {
      return a[b * size + place(i * n + j, size)];
    });
    Tridiagonalise(columns, n, factors, spare[0], spare[1]);
    Copy(a + b * size, size, packed + b * size);
    for (size_t j = 0; j < n; ++j) {
      columns[j][j] = diagonal[b * n + place(j, n)] = Re(columns[j][j]);
      if (j < steps) off_diagonal[b * steps + place(j, steps)] = Re(columns[j][j + 1]);
      for (size_t i = j; i < n; ++i) packed[b * size + place(i * n + j, size)] = columns[j][i];
    }
    for (size_t j = 0; j < steps / 2; ++j) Swap(factors[j], factors[place(j, steps)]);
    info[b] = 0;
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_FORM_INL_H_
