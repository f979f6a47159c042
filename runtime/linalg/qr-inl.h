// QR factorisation, and products with its Q.
#if defined(HLO2CPP_RUNTIME_LINALG_QR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_QR_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_QR_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_QR_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/reflector_blocks-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// The first column from k on whose part from row k down is longest.
template <typename T>
size_t LongestColumn(Matrix<T> columns, size_t rows, size_t cols, size_t k) {
  size_t best = k;
  Real<T> longest = 0;
  for (size_t j = k; j < cols; ++j) {
    const Real<T> length = EuclideanNorm(columns[j], k, rows);
    if (length > longest) best = j;
    longest = Max(longest, length);
  }
  return best;
}

}  // namespace linalg

// LAPACK's geqrf: R on and above the diagonal, and reflectors below it.
template <typename T>
void Geqrf(const Workers& workers, size_t batch, size_t rows, size_t cols, const T* a, T* packed,
           T* tau, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  const size_t steps = Min(rows, cols);
  ForEachMatrix(workers, batch, size * steps, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(cols, rows);
    T* const v = scratch.TakeRow<T>(rows);
    LoadColumns(a + b * size, rows, cols, columns);
    const Reflectors<T> reflectors{columns, tau + b * steps, steps, 0};
    for (size_t k = 0; k < steps; ++k) {
      const size_t first = k - k % kReflectorBlock;
      const size_t end = k < reflectors.blocked() ? first + kReflectorBlock : cols;
      tau[b * steps + k] = ClearBelowDiagonal(columns, rows, end, k, v);
      if (k + 1 == end && end < cols)
        ReflectByBlock(reflectors, first, /*adjoint=*/true, rows, columns.From(end), cols - end,
                       scratch);
    }
    StoreColumns(columns, rows, cols, packed + b * size);
  });
}

// LAPACK's geqp3. Columns for which `pinned` is not zero come first, and then the longest that
// remains. `order` tells where each came from, counting from 1.
template <typename T>
void Geqp3(const Workers& workers, size_t batch, size_t rows, size_t cols, const T* a,
           const int32_t* pinned, T* packed, int32_t* order, T* tau, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  const size_t steps = Min(rows, cols);
  ForEachMatrix(workers, batch, size * steps, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(cols, rows);
    T* const v = scratch.TakeRow<T>(rows);
    int32_t* const origin = order + b * cols;
    const auto exchange = [&](size_t i, size_t j) HWY_ATTR {
      SwapRows(columns[i], columns[j], rows);
      Swap(origin[i], origin[j]);
    };
    LoadColumns(a + b * size, rows, cols, columns);
    size_t pinned_count = 0;
    for (size_t j = 0; j < cols; ++j) {
      origin[j] = static_cast<int32_t>(j + 1);
      if (pinned[b * cols + j] != 0) exchange(j, pinned_count++);
    }
    for (size_t k = 0; k < steps; ++k) {
      if (k >= pinned_count) exchange(k, LongestColumn(columns, rows, cols, k));
      tau[b * steps + k] = ClearBelowDiagonal(columns, rows, cols, k, v);
    }
    StoreColumns(columns, rows, cols, packed + b * size);
  });
}

// LAPACK's orgqr and ungqr: the first columns of Q. Needs reflectors <= cols <= rows.
template <typename T>
void Orgqr(const Workers& workers, size_t batch, size_t rows, size_t cols, size_t reflectors,
           const T* packed, const T* tau, T* q, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  ForEachMatrix(workers, batch, size * reflectors, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(cols, rows);
    const Matrix<T> product = scratch.TakeRows<T>(cols, rows);
    T* const v = scratch.TakeRow<T>(rows);
    LoadColumns(packed + b * size, rows, cols, columns);
    FormProduct<T>({columns, tau + b * reflectors, reflectors, 0}, rows, cols, product, v, scratch);
    StoreColumns(product, rows, cols, q + b * size);
  });
}

// LAPACK's ormqr and unmqr: op(Q) C or C op(Q), where C is `rows` by `cols` and op is kNone or
// kAdjoint.
template <typename T>
void Ormqr(const Workers& workers, size_t batch, size_t rows, size_t cols, size_t packed_cols,
           size_t reflectors, MatrixSide side, MatrixOp op, const T* packed, const T* tau,
           const T* c, T* product, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  const bool left = side == MatrixSide::kLeft;
  const bool adjoint = ActsTransposed(side, op);
  const size_t order = left ? rows : cols;
  const size_t count = left ? cols : rows;
  ForEachMatrix(workers, batch, size * reflectors, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(count, order);
    T* const v = scratch.TakeRow<T>(order);
    if (left) {
      LoadColumns(c + b * size, rows, cols, columns);
    } else {
      LoadRows(c + b * size, rows, cols, columns);
      ConjugateRows(columns, rows, cols);
    }
    ClearRows(Matrix<T>{v, 0}, 1, order);
    for (size_t step = 0; step < reflectors; ++step) {
      const size_t k = adjoint ? step : reflectors - 1 - step;
      for (size_t i = k; i < order; ++i) v[i] = packed[(b * order + i) * packed_cols + k];
      UnpackReflector(v, k, order, v);
      const T factor = tau[b * reflectors + k];
      ReflectFromLeft(v, adjoint ? Conj(factor) : factor, k, order, columns, count);
    }
    if (left) {
      StoreColumns(columns, rows, cols, product + b * size);
    } else {
      ConjugateRows(columns, rows, cols);
      StoreRows(columns, rows, cols, product + b * size);
    }
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_QR_INL_H_
