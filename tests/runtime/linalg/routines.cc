#include "tests/runtime/linalg/routines.h"

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/linalg/routines.cc"
#include "hwy/foreach_target.h"

#include "runtime/linalg/cholesky-inl.h"
#include "runtime/linalg/general_eigen-inl.h"
#include "runtime/linalg/hermitian_eigen-inl.h"
#include "runtime/linalg/hessenberg-inl.h"
#include "runtime/linalg/in_lanes-inl.h"
#include "runtime/linalg/lu-inl.h"
#include "runtime/linalg/qr-inl.h"
#include "runtime/linalg/schur-inl.h"
#include "runtime/linalg/svd-inl.h"
#include "runtime/linalg/triangular_solve-inl.h"
#include "runtime/linalg/tridiagonal_form-inl.h"
#include "runtime/linalg/tridiagonal_solve-inl.h"

namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace {

constexpr auto kLeft = MatrixSide::kLeft, kRight = MatrixSide::kRight;
constexpr auto kLower = MatrixTriangle::kLower, kUpper = MatrixTriangle::kUpper;
constexpr auto kPlain = MatrixOp::kNone, kTranspose = MatrixOp::kTranspose,
               kAdjoint = MatrixOp::kAdjoint;
constexpr auto kStored = MatrixDiagonal::kStored, kUnit = MatrixDiagonal::kUnit;

template <typename T>
constexpr LinalgWorkspace kSpace(sizeof(T));

template <typename T, size_t kN, MatrixTriangle kTriangle>
typename Routines<T>::CholeskyCase CholeskyOf() {
  return {kN, kTriangle, Potrf<T, kN, kTriangle>, Cholesky<T, kN, kTriangle>,
          kSpace<T>.Cholesky(kN)};
}

template <typename T, size_t kRows, size_t kCols>
typename Routines<T>::LuCase LuOf() {
  return {kRows, kCols, Getrf<T, kRows, kCols>, kSpace<T>.Lu(kRows, kCols)};
}

template <typename T, size_t kRows, size_t kCols, MatrixSide kSide, auto... kOptions>
typename Routines<T>::SolveCase SolveOf() {
  return {kRows,
          kCols,
          kSide,
          kOptions...,
          Trsm<T, kRows, kCols, kSide, kOptions...>,
          kSide == kLeft ? kSpace<T>.TriangularSolve(kRows, kCols)
                         : kSpace<T>.TriangularSolve(kCols, kRows)};
}

// Adds the routines that give each lane a matrix.
template <typename T>
Routines<T> WithLanes(Routines<T> routines) {
  const size_t small = kSpace<T>.InLanes(9), large = kSpace<T>.InLanes(49);
  routines.choleskys.push_back(
      {3, kUpper, PotrfInLanes<T, 3, kUpper>, CholeskyInLanes<T, 3, kUpper>, small});
  routines.choleskys.push_back(
      {7, kLower, PotrfInLanes<T, 7, kLower>, CholeskyInLanes<T, 7, kLower>, large});
  routines.lus.push_back({3, 3, GetrfInLanes<T, 3, 3>, small});
  routines.lus.push_back({10, 5, GetrfInLanes<T, 10, 5>, large});
  routines.lus.push_back({5, 10, GetrfInLanes<T, 5, 10>, large});
  routines.solves.push_back({3, 3, kLeft, kLower, kAdjoint, kUnit,
                             TrsmInLanes<T, 3, 3, kLeft, kLower, kAdjoint, kUnit>, 2 * small});
  routines.solves.push_back({2, 7, kRight, kUpper, kPlain, kStored,
                             TrsmInLanes<T, 2, 7, kRight, kUpper, kPlain, kStored>, large + small});
  return routines;
}

template <typename T>
Routines<T> Collect() {
  return {
      hwy::TargetName(HWY_TARGET),
      {CholeskyOf<T, 0, kLower>(), CholeskyOf<T, 3, kLower>(), CholeskyOf<T, 5, kUpper>(),
       CholeskyOf<T, 11, kUpper>(), CholeskyOf<T, 71, kLower>()},
      {LuOf<T, 0, 2>(), LuOf<T, 3, 3>(), LuOf<T, 19, 18>(), LuOf<T, 19, 85>(), LuOf<T, 53, 35>()},
      {SolveOf<T, 0, 3, kLeft, kLower, kPlain, kStored>(),
       SolveOf<T, 19, 1, kLeft, kLower, kAdjoint, kStored>(),
       SolveOf<T, 1, 11, kRight, kUpper, kPlain, kUnit>(),
       SolveOf<T, 5, 3, kLeft, kUpper, kTranspose, kUnit>(),
       SolveOf<T, 11, 69, kLeft, kLower, kPlain, kStored>(),
       SolveOf<T, 7, 13, kRight, kUpper, kAdjoint, kStored>()},
      Geqrf<T>,
      Geqp3<T>,
      Orgqr<T>,
      Ormqr<T>,
      Gesvd<T>,
      Syev<T>,
      Sytrd<T>,
      Gehrd<T>,
      Gees<T>,
      Geev<T>,
      Gtsv<T>,
      PerturbedGtsv<T>};
}

}  // namespace

void AddRoutines(AllRoutines& all) {
  all.f32.push_back(WithLanes(Collect<float>()));
  all.f64.push_back(WithLanes(Collect<double>()));
#if HWY_TARGET == HWY_STATIC_TARGET
  all.c64.push_back(Collect<std::complex<float>>());
  all.c128.push_back(Collect<std::complex<double>>());
#endif
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE

#if HWY_ONCE
namespace hlo2cpp::runtime {

HWY_EXPORT(AddRoutines);

const AllRoutines& GetAllRoutines() {
  static const AllRoutines kAll = [] {
    AllRoutines all;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      HWY_DYNAMIC_DISPATCH(AddRoutines)(all);
    }
    hwy::SetSupportedTargetsForTest(0);
    return all;
  }();
  return kAll;
}

}  // namespace hlo2cpp::runtime
#endif
