// Products of many reflectors. A block of them is I - V Y', which takes two matrix products.
#if defined(HLO2CPP_RUNTIME_LINALG_REFLECTOR_BLOCKS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_REFLECTOR_BLOCKS_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_REFLECTOR_BLOCKS_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_REFLECTOR_BLOCKS_INL_H_
#endif

#include <cstddef>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/workspace.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

constexpr size_t kReflectorBlock = LinalgWorkspace::kReflectorsInBlock;

// Reflector i lies in packed[i], at position i + offset.
template <typename T>
struct Reflectors {
  Matrix<T> packed;
  const T* tau;
  size_t count;
  size_t offset;

  // How many of the first go in blocks.
  size_t blocked() const { return LinalgWorkspace::BlockedReflectors(count); }
};

// A = Q A or Q' A for `cols` columns of A, where Q is the product of the block from `first` on.
template <typename T>
void ReflectByBlock(const Reflectors<T>& reflectors, size_t first, bool adjoint, size_t rows,
                    Matrix<T> columns, size_t cols, Scratch scratch) {
  const size_t top = first + reflectors.offset;
  const Matrix<T> v = scratch.TakeRows<T>(kReflectorBlock, rows);
  const Matrix<T> y = scratch.TakeRows<T>(kReflectorBlock, rows);
  const Matrix<T> weights =
      scratch.TakeRows<T>(rows, kReflectorBlock);  // The transpose of -conj(y).
  const Matrix<T> amounts = scratch.TakeRows<T>(kReflectorBlock, kReflectorBlock);
  ClearRows(v, kReflectorBlock, rows);
  // In the order of application. Each y allows for what the earlier reflectors do.
  for (size_t j = 0; j < kReflectorBlock; ++j) {
    const size_t i = first + (adjoint ? j : kReflectorBlock - 1 - j);
    const size_t k = i + reflectors.offset;
    UnpackReflector(reflectors.packed[i], k, rows, v[j]);
    for (size_t earlier = 0; earlier < j; ++earlier)
      amounts[0][earlier] = InnerProduct(v[earlier], v[j], k, rows);
    ClearRows(y.From(j), 1, rows);
    Copy(v[j], rows, y[j]);
    SubtractCombination(y[j], Coefficients<T>{amounts[0], 0, 1}, y, j, top, rows);
    ScaleRow(y[j], adjoint ? reflectors.tau[i] : Conj(reflectors.tau[i]), top, rows);
  }
  ForEachElement(kReflectorBlock, rows - top,
                 [&](size_t j, size_t i) HWY_ATTR { weights[i][j] = -Conj(y[j][top + i]); });
  for (size_t j = 0; j < cols; j += kReflectorBlock) {
    const size_t count = Min(kReflectorBlock, cols - j);
    ClearRows(amounts, count, kReflectorBlock);
    SubtractProduct(amounts, Coefficients<T>{columns[j] + top, columns.stride, 1}, weights, count,
                    rows - top, 0, kReflectorBlock);
    SubtractProduct(columns.From(j), Coefficients<T>{amounts.data, amounts.stride, 1}, v, count,
                    kReflectorBlock, top, rows);
  }
}

// The first `cols` columns of the product of the reflectors. `v` is a spare column.
template <typename T>
void FormProduct(const Reflectors<T>& reflectors, size_t rows, size_t cols, Matrix<T> q, T* v,
                 Scratch scratch) {
  ClearRows(q, cols, rows);
  for (size_t j = 0; j < cols; ++j) q[j][j] = 1;
  for (size_t i = reflectors.count; i-- > 0;) {
    const size_t k = i + reflectors.offset;
    if (i >= reflectors.blocked()) {
      UnpackReflector(reflectors.packed[i], k, rows, v);
      ReflectFromLeft(v, reflectors.tau[i], k, rows, q.From(k), cols - k);
    } else if (i % kReflectorBlock == 0) {
      ReflectByBlock(reflectors, i, /*adjoint=*/false, rows, q.From(k), cols - k, scratch);
    }
  }
}

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_REFLECTOR_BLOCKS_INL_H_
