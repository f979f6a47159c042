// Eigenvalues and eigenvectors of any square matrix, from its Schur form.
#if defined(HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/linalg/eigenvectors-inl.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/schur-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Replaces A by D^-1 A D, where D holds powers of two that make each row of the core about as long
// as its column. That shrinks the norm, and with it the error in the eigenvalues. `scales` gets D
// in the order of the matrix that A is a permutation of.
template <typename T, typename R>
void Balance(Matrix<T> columns, size_t n, Core core, const uint32_t* origin, R* scales) {
  constexpr size_t kMaxPasses = 64;
  const R least_scale = Sqrt(kTiny<R>);
  Fill(scales, n, R(1));
  bool changed = true;
  for (size_t pass = 0; pass < kMaxPasses && changed; ++pass) {
    changed = false;
    for (size_t k = core.begin; k < core.end; ++k) {
      R column = 0, row = 0;
      for (size_t i = core.begin; i < core.end; ++i) {
        column += Magnitude(columns[k][i]);
        row += Magnitude(columns[i][k]);
      }
      if (column < kTiny<R> || row < kTiny<R>) continue;
      const R old_scale = scales[origin[k]];
      const R wanted = old_scale * PowerOfTwoNear(Sqrt(2 * row) / Sqrt(column));
      const R factor = Min(Max(wanted, least_scale), 1 / least_scale) / old_scale;
      if (!(column * factor + row / factor < R(0.95) * (column + row))) continue;
      for (size_t i = 0; i < n; ++i) {
        if (i == k) continue;
        columns[k][i] *= factor;
        columns[i][k] /= factor;
      }
      scales[origin[k]] *= factor;
      changed = true;
    }
  }
}

// The steps for one matrix, and the scratch that they share.
template <typename T, typename C>
class GeneralEigensolver {
 public:
  using R = Real<T>;

  GeneralEigensolver(const T* a, size_t n, bool with_vectors, Scratch scratch)
      : a_(a),
        n_(n),
        form_{scratch.TakeRows<T>(n, n), n, {scratch.TakeRows<T>(n, n), with_vectors ? n : 0}},
        triangular_{scratch.TakeRows<C>(n, n), n, {scratch.TakeRows<C>(n, n), n}},
        x_(scratch.TakeRow<C>(n)),
        spare_(scratch.TakeRow<C>(n)),
        values_(scratch.TakeRow<C>(n)),
        scales_(scratch.TakeRow<R>(n)),
        origin_(scratch.TakeRow<uint32_t>(n)),
        rest_(scratch) {}

  // Returns LAPACK's info.
  int32_t FindValues(T* values, T* imaginary) {
    const int32_t info = Decompose(/*balanced=*/true);
    if (info == 0) StoreEigenvalues(form_, unit_, values, imaginary);
    return info;
  }

  // After FindValues. Leaves out a side that is null, and returns whether all converged.
  bool FindVectors(C* left, C* right) {
    MakeTriangular(form_, triangular_);
    for (size_t k = 0; k < n_; ++k) values_[k] = triangular_.h[k][k];
    const Eigenvectors<T, C> sides[] = {{MatrixSide::kLeft, n_, values_, left},
                                        {MatrixSide::kRight, n_, values_, right}};
    for (const auto& vectors : sides) {
      if (vectors.columns != nullptr) Substitute(vectors);
    }
    if (IsBarelyBalanced()) return true;
    return (left == nullptr || Repair(sides[0])) && (right == nullptr || Repair(sides[1]));
  }

 private:
  int32_t Decompose(bool balanced) {
    balanced_ = balanced;
    LoadColumns(a_, n_, n_, form_.h);
    unit_ = Normalise(form_.h, n_, n_);
    if (unit_ != unit_) return kInfoNotFinite;
    const Core core = IsolateEigenvalues(form_.h, n_, origin_);
    if (balanced) Balance(form_.h, n_, core, origin_, scales_);
    return ComputeSchurForm(form_, origin_, rest_) ? 0 : 1;
  }

  void Substitute(const Eigenvectors<T, C>& vectors) const {
    for (size_t k = 0; k < n_; ++k) {
      if (vectors.IsSecondOfPair(k)) continue;
      SchurEigenvector(triangular_, k, vectors.side, spare_, x_);
      for (size_t i = 0; i < n_; ++i) {
        x_[i] *= vectors.side == MatrixSide::kLeft ? 1 / scales_[i] : scales_[i];
      }
      vectors.Store(k, x_);
    }
  }

  bool IsBarelyBalanced() const {
    R least = kHuge<R>;
    for (size_t i = 0; i < n_; ++i) least = Min(least, scales_[i]);
    return LargestPart(scales_, n_) <= 2 * least;
  }

  // Undoing the balance magnifies a vector's errors by up to the ratio of the scales, and can leave
  // no digit right. Such vectors are found again from the Schur form of the matrix as it was given.
  bool Repair(const Eigenvectors<T, C>& vectors) {
    const R largest = LargestPart(a_, n_ * n_);
    for (size_t k = 0; k < n_; ++k) {
      if (vectors.IsSecondOfPair(k)) continue;
      vectors.Load(k, x_);
      if (vectors.IsAccurate(k, x_, a_, 1 / unit_, largest)) continue;
      if (balanced_) {
        if (Decompose(/*balanced=*/false) != 0) return false;
        MakeTriangular(form_, triangular_);
      }
      RefineEigenvector(triangular_, values_[k], vectors.side, spare_, x_);
      vectors.Store(k, x_);
    }
    return true;
  }

  const T* a_;
  size_t n_;
  Hessenberg<T> form_;  // Of a_ / unit_.
  Hessenberg<C> triangular_;
  C* x_;
  C* spare_;
  C* values_;  // Of a_ / unit_.
  R* scales_;
  uint32_t* origin_;
  Scratch rest_;
  R unit_ = 1;
  bool balanced_ = false;
};

}  // namespace linalg

// LAPACK's geev, with complex vectors even for a real matrix. `info` is -4 if A is not finite and 1
// if the iteration gives up, and the results are then NaN. Vectors not asked for are zero.
template <typename T, typename C>
void Geev(const Workers& workers, size_t batch, size_t n, bool with_left, bool with_right,
          const T* a, T* values, T* imaginary, C* left, C* right, int32_t* info,
          std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = n * n;
  const bool with_vectors = with_left || with_right;
  ForEachMatrix(workers, batch, 16 * size * n, [&](size_t b, Scratch scratch) HWY_ATTR {
    GeneralEigensolver<T, C> solver(a + b * size, n, with_vectors, scratch);
    T* const parts = kIsReal<T> ? imaginary + b * n : nullptr;
    Fill(left + b * size, size, C(0));
    Fill(right + b * size, size, C(0));
    info[b] = solver.FindValues(values + b * n, parts);
    if (info[b] == 0 && with_vectors &&
        !solver.FindVectors(with_left ? left + b * size : nullptr,
                            with_right ? right + b * size : nullptr)) {
      info[b] = 1;
    }
    if (info[b] == 0) return;
    Fill(values + b * n, n, T(kNan<Real<T>>));
    if (kIsReal<T>) Fill(parts, n, T(kNan<Real<T>>));
    Fill(left + b * size, size, C(kNan<Real<T>>));
    Fill(right + b * size, size, C(kNan<Real<T>>));
  });
}

// For a complex matrix, whose eigenvalues are one array.
template <typename T>
void Geev(const Workers& workers, size_t batch, size_t n, bool with_left, bool with_right,
          const T* a, T* values, T* left, T* right, int32_t* info, std::byte* shared) {
  Geev<T, T>(workers, batch, n, with_left, with_right, a, values, nullptr, left, right, info,
             shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_GENERAL_EIGEN_INL_H_
