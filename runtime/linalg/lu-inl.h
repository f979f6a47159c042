// LU factorisation with partial pivoting.
#if defined(HLO2CPP_RUNTIME_LINALG_LU_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_LU_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_LU_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_LU_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// The first row from k down whose element in column k is largest.
template <typename T>
HWY_INLINE size_t FindPivot(Matrix<T> a, size_t k, size_t rows) {
  size_t best = k;
  Real<T> largest = Magnitude(a[k][k]);
  for (size_t i = k + 1; i < rows; ++i) {
    const Real<T> magnitude = Magnitude(a[i][k]);
    best = magnitude > largest ? i : best;
    largest = Max(largest, magnitude);
  }
  return best;
}

// Replaces column k below the diagonal by its multipliers, and updates the columns up to `end`.
template <typename T>
HWY_INLINE void EliminateColumn(Matrix<T> a, size_t k, size_t rows, size_t end) {
  using S = Simd<T>;
  const size_t start = VectorStart<T>(k);
  const T pivot = a[k][k] == T(0) ? T(1) : a[k][k];
  const auto pivot_row = S::Load(a[k] + start);
  for (size_t i = k + 1; i < rows; ++i) {
    const T multiplier = a[i][k] / pivot;
    const auto old = S::Load(a[i] + start);
    const auto finished = S::Splice(old, k - start, S::Set(multiplier));
    const auto updated = S::NegMulAdd(S::Set(multiplier), pivot_row, old);
    S::Store(S::Splice(finished, k - start + 1, updated), a[i] + start);
    SubtractMultiple(a[i], multiplier, a[k], start + S::Lanes(), end);
  }
}

// Right-looking, a panel of columns at a time.
template <typename T>
HWY_INLINE int32_t FactorLu(Matrix<T> a, size_t rows, size_t cols, int32_t* pivots) {
  const size_t steps = Min(rows, cols);
  const size_t panel = Max<size_t>(Simd<T>::Lanes(), 8);
  const Coefficients<T> lower{a.data, a.stride, 1};
  int32_t info = 0;
  for (size_t first = 0; first < steps; first += panel) {
    const size_t end = Min(first + panel, steps);
    const size_t next_col = Min(first + panel, cols);
    for (size_t k = first; k < end; ++k) {
      const size_t pivot = FindPivot(a, k, rows);
      pivots[k] = static_cast<int32_t>(pivot + 1);
      SwapRows(a[k], a[pivot], cols);
      if (a[k][k] == T(0) && info == 0) info = static_cast<int32_t>(k + 1);
      EliminateColumn(a, k, rows, next_col);
    }
    if (next_col == cols) break;
    for (size_t k = first + 1; k < end; ++k) {
      SubtractCombination(a[k], lower.From(k, first), a.From(first), k - first, next_col, cols);
    }
    if (end == rows) break;
    SubtractProduct(a.From(end), lower.From(end, first), a.From(first), rows - end, end - first,
                    next_col, cols);
  }
  return info;
}

}  // namespace linalg

// LAPACK's getrf. Pivots count from 1. `info` is the position of the first zero pivot, or 0.
template <typename T, typename Rows, typename Cols>
void Getrf(const Workers& workers, size_t batch, Rows height, Cols width, const T* a, T* lu,
           int32_t* pivots, int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  const auto rows = AsSize(height);
  const auto cols = AsSize(width);
  ForEachMatrix(workers, batch, rows * cols * Min<size_t>(rows, cols) / 3,
                [&](size_t b, Scratch scratch) HWY_ATTR {
                  const Matrix<T> work = scratch.TakeRows<T>(rows, cols);
                  LoadRows(a + b * rows * cols, rows, cols, work);
                  info[b] = FactorLu(work, rows, cols, pivots + b * Min<size_t>(rows, cols));
                  StoreRows(work, rows, cols, lu + b * rows * cols);
                });
}

template <typename T, size_t kRows, size_t kCols>
void Getrf(const Workers& workers, size_t batch, const T* a, T* lu, int32_t* pivots, int32_t* info,
           std::byte* shared) {
  Getrf<T>(workers, batch, linalg::FixedSize<kRows>(), linalg::FixedSize<kCols>(), a, lu, pivots,
           info, shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_LU_INL_H_
