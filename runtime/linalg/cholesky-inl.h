// Cholesky factorisation.
#if defined(HLO2CPP_RUNTIME_LINALG_CHOLESKY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_CHOLESKY_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_CHOLESKY_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_CHOLESKY_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Both of these replace the upper triangle of `u` by U, where u = U' U, and return the order of the
// first minor that is not positive, or 0. A NaN reaches a later pivot, and so fails too.

// Straight code, in which no step waits for a square root.
template <size_t kN, typename T>
HWY_INLINE int32_t FactorSmallHermitian(Matrix<T> u) {
  int32_t info = 0;
  HWY_UNROLL(8)
  for (size_t k = 0; k < kN; ++k) {
    const Real<T> pivot = Re(u[k][k]);
    if (HWY_UNLIKELY(!(pivot > 0)) && info == 0) info = static_cast<int32_t>(k + 1);
    HWY_UNROLL(8)
    for (size_t i = 0; i < kN; ++i) {
      if (i <= k) continue;
      const T factor = -Conj(u[k][i]) / pivot;
      HWY_UNROLL(8)
      for (size_t j = 0; j < kN; ++j) {
        if (j >= i) u[i][j] = MulAdd(factor, u[k][j], u[i][j]);
      }
    }
    const Real<T> root = Sqrt(Magnitude(pivot));
    const Real<T> reciprocal = 1 / root;
    HWY_UNROLL(8)
    for (size_t j = 0; j < kN; ++j) {
      if (j >= k) u[k][j] = j == k ? T(root) : u[k][j] * reciprocal;
    }
  }
  return info;
}

// Left-looking, a tile of rows at a time. Leaves junk below the diagonal.
template <typename T>
int32_t FactorHermitian(Matrix<T> u, size_t n) {
  const Coefficients<T, true> adjoint{u.data, 1, u.stride};
  for (size_t first = 0; first < n; first += kTileRows) {
    const size_t end = Min(first + kTileRows, n);
    SubtractProduct(u.From(first), adjoint.From(first, 0), u, end - first, first, first, n);
    for (size_t k = first; k < end; ++k) {
      SubtractCombination(u[k], adjoint.From(k, first), u.From(first), k - first, k, n);
      const Real<T> pivot = Re(u[k][k]);
      if (!(pivot > 0)) return static_cast<int32_t>(k + 1);
      const Real<T> root = Sqrt(pivot);
      ScaleRow(u[k], T(1 / root), k, n);
      u[k][k] = root;
    }
  }
  return 0;
}

// Factors one triangle of `a` and copies the other. The lower factor is the transpose of
// the upper factor of the transpose.
template <MatrixTriangle kTriangle, typename Size, typename T>
int32_t FactorTriangle(Size n, const T* HWY_RESTRICT a, T* HWY_RESTRICT factor, Scratch scratch) {
  constexpr size_t kLargestUnrolled = 8, kN = kFixedSize<Size>;
  if constexpr (kN > 0 && kN <= kLargestUnrolled && kIsReal<T>) {
    constexpr size_t kDown = kTriangle == MatrixTriangle::kUpper ? kN : 1;
    constexpr size_t kAcross = kTriangle == MatrixTriangle::kUpper ? 1 : kN;
    T elements[kN * kN];
    HWY_UNROLL(64)
    for (size_t i = 0; i < kN * kN; ++i) elements[i] = a[i / kN * kDown + i % kN * kAcross];
    const int32_t info = FactorSmallHermitian<kN>(Matrix<T>{elements, kN});
    HWY_UNROLL(64)
    for (size_t i = 0; i < kN * kN; ++i) factor[i / kN * kDown + i % kN * kAcross] = elements[i];
    return info;
  } else {
    const Matrix<T> u = scratch.TakeRows<T>(n, n);
    if constexpr (kTriangle == MatrixTriangle::kUpper) {
      LoadRows(a, n, n, u);
    } else {
      LoadColumns(a, n, n, u);
    }
    const int32_t info = FactorHermitian(u, n);
    Copy(a, n * n, factor);
    for (size_t i = 0; i < n; ++i) {
      const size_t end = kTriangle == MatrixTriangle::kUpper ? size_t{n} : i + 1;
      for (size_t j = kTriangle == MatrixTriangle::kUpper ? i : 0; j < end; ++j) {
        factor[i * n + j] = kTriangle == MatrixTriangle::kUpper ? u[i][j] : u[j][i];
      }
    }
    return info;
  }
}

}  // namespace linalg

// LAPACK's potrf: the other triangle is passed through, and `info` reports failure.
template <typename T, MatrixTriangle kTriangle, typename Size>
void Potrf(const Workers& workers, size_t batch, Size order, const T* a, T* factor, int32_t* info,
           std::byte* /*shared*/) {
  using namespace linalg;
  const auto n = AsSize(order);
  ForEachMatrix(workers, batch, n * n * n / 6, [&](size_t b, Scratch scratch) HWY_ATTR {
    info[b] = FactorTriangle<kTriangle>(n, a + b * n * n, factor + b * n * n, scratch);
  });
}

template <typename T, size_t kN, MatrixTriangle kTriangle>
void Potrf(const Workers& workers, size_t batch, const T* a, T* factor, int32_t* info,
           std::byte* shared) {
  Potrf<T, kTriangle>(workers, batch, linalg::FixedSize<kN>(), a, factor, info, shared);
}

// HLO's cholesky: the other triangle is zero, and a failure makes the whole matrix NaN.
template <typename T, MatrixTriangle kTriangle, typename Size>
void Cholesky(const Workers& workers, size_t batch, Size order, const T* a, T* factor,
              std::byte* /*shared*/) {
  using namespace linalg;
  const auto n = AsSize(order);
  if (n == 0) return;
  ForEachMatrix(workers, batch, n * n * n / 6, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> result{factor + b * n * n, n};
    const int32_t info = FactorTriangle<kTriangle>(n, a + b * n * n, result.data, scratch);
    if (info != 0) return Fill(result.data, n * n, T(1) * kNan<Real<T>>);  // NaN in both parts.
    for (size_t i = 0; i < n; ++i) {
      if constexpr (kTriangle == MatrixTriangle::kUpper) {
        Fill(result[i], i, T(0));
      } else {
        Fill(result[i] + i + 1, n - i - 1, T(0));
      }
    }
  });
}

template <typename T, size_t kN, MatrixTriangle kTriangle>
void Cholesky(const Workers& workers, size_t batch, const T* a, T* factor, std::byte* shared) {
  Cholesky<T, kTriangle>(workers, batch, linalg::FixedSize<kN>(), a, factor, shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_CHOLESKY_INL_H_
