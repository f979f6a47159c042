// Reduction to upper Hessenberg form.
#if defined(HLO2CPP_RUNTIME_LINALG_HESSENBERG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_HESSENBERG_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_HESSENBERG_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_HESSENBERG_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/householder-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Leaves the reflectors below the subdiagonal. `v` and `y` are spare columns.
template <typename T>
void ReduceToHessenberg(Matrix<T> columns, size_t n, T* tau, T* v, T* y) {
  for (size_t k = 1; k < n; ++k) {
    tau[k - 1] = MakeReflector(columns[k - 1], k, n);
    UnpackReflector(columns[k - 1], k, n, v);
    ReflectFromRight(v, tau[k - 1], k, columns, n, 0, n, y);
    ReflectFromLeft(v, Conj(tau[k - 1]), k, n, columns.From(k), n - k);
  }
}

}  // namespace linalg

// LAPACK's gehrd, on the whole matrix.
template <typename T>
void Gehrd(const Workers& workers, size_t batch, size_t n, const T* a, T* packed, T* tau,
           int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = n * n;
  ForEachMatrix(workers, batch, 2 * size * n, [&](size_t b, Scratch scratch) HWY_ATTR {
    const Matrix<T> columns = scratch.TakeRows<T>(n, n);
    const Matrix<T> spare = scratch.TakeRows<T>(2, n);
    LoadColumns(a + b * size, n, n, columns);
    ReduceToHessenberg(columns, n, tau + b * OffDiagonalLength(n), spare[0], spare[1]);
    StoreColumns(columns, n, n, packed + b * size);
    info[b] = 0;
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_HESSENBERG_INL_H_
