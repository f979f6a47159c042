// Tridiagonal systems, by Gaussian elimination with partial pivoting. Row i of the matrix is
// (lower[i], diagonal[i], upper[i]), so lower[0] and upper[n - 1] are ignored.
#if defined(HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_SOLVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_SOLVE_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_SOLVE_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_SOLVE_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <limits>

#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// U of the factorisation, whose row i is (pivot[i], next[i], fill[i]).
template <typename T>
struct BandedUpper {
  using R = Real<T>;

  T* pivot;
  T* next;
  T* fill;
  size_t n;

  // Factors the matrix, and does the same to the rows of x.
  void Eliminate(const T* lower, const T* diagonal, const T* upper, Matrix<T> x) const {
    for (size_t i = 0; i < n; ++i) {
      pivot[i] = diagonal[i];
      next[i] = i + 1 < n ? upper[i] : T(0);
      fill[i] = 0;
    }
    for (size_t i = 0; i + 1 < n; ++i) {
      T below = lower[i + 1];
      if (Magnitude(below) > Magnitude(pivot[i])) {
        Swap(pivot[i], below);
        Swap(next[i], pivot[i + 1]);
        Swap(fill[i], next[i + 1]);
        for (size_t j = 0; j < x.stride; ++j) Swap(x[i][j], x[i + 1][j]);
      }
      if (below == T(0)) continue;
      const T factor = below / pivot[i];
      pivot[i + 1] -= factor * next[i];
      next[i + 1] -= factor * fill[i];
      for (size_t j = 0; j < x.stride; ++j) x[i + 1][j] -= factor * x[i][j];
    }
  }

  // Divides row i by divisor(i), once the rows below have been taken from it.
  template <typename Divisor>
  void Substitute(Matrix<T> x, const Divisor& divisor) const {
    for (size_t i = n; i-- > 0;) {
      for (size_t j = 0; j < x.stride; ++j) {
        if (i + 2 < n) x[i][j] -= fill[i] * x[i + 2][j];
        if (i + 1 < n) x[i][j] -= next[i] * x[i + 1][j];
      }
      const T by = divisor(i);
      for (size_t j = 0; j < x.stride; ++j) x[i][j] /= by;
    }
  }

  R LargestElement() const {
    return Max(LargestPart(pivot, n), Max(LargestPart(next, n), LargestPart(fill, n)));
  }
};

// Moves a pivot away from zero, in doubling steps, until `dividend` over it is finite.
template <typename T, typename R>
T PerturbPivot(T pivot, R dividend, R step) {
  constexpr R kLeast = std::numeric_limits<R>::min();
  const R needed = Min(R(1), Max(kLeast, dividend * kLeast));
  for (step = CopySign(Max(kLeast, step), Re(pivot)); Magnitude(pivot) < needed; step *= 2) {
    pivot += step;
  }
  return pivot;
}

}  // namespace linalg

// LAPACK's gtsv. `info` is the position of the first zero pivot, or 0. The first three results,
// which LAPACK works in, hold U.
template <typename T>
void Gtsv(const Workers& workers, size_t batch, size_t rows, size_t cols, const T* lower,
          const T* diagonal, const T* upper, const T* b, T* fill, T* pivots, T* next, T* x,
          int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  ForEachMatrix(workers, batch, 16 * size, [&](size_t index, Scratch /*scratch*/) HWY_ATTR {
    const size_t at = index * rows;
    const BandedUpper<T> u{pivots + at, next + at, fill + at, rows};
    const Matrix<T> solution{x + index * size, cols};
    Copy(b + index * size, size, solution.data);
    u.Eliminate(lower + at, diagonal + at, upper + at, solution);
    info[index] = 0;
    u.Substitute(solution, [&](size_t i) HWY_ATTR {
      if (u.pivot[i] == T(0)) info[index] = static_cast<int32_t>(i + 1);
      return u.pivot[i];
    });
  });
}

// As Gtsv, but a pivot that would overflow the solution grows by about epsilon times U's norm.
template <typename T>
void PerturbedGtsv(const Workers& workers, size_t batch, size_t rows, size_t cols, const T* lower,
                   const T* diagonal, const T* upper, const T* b, T* x, std::byte* /*shared*/) {
  using namespace linalg;
  const size_t size = rows * cols;
  ForEachMatrix(workers, batch, 16 * size, [&](size_t index, Scratch scratch) HWY_ATTR {
    const size_t at = index * rows;
    const Matrix<T> bands = scratch.TakeRows<T>(3, rows);
    const BandedUpper<T> u{bands[0], bands[1], bands[2], rows};
    const Matrix<T> solution{x + index * size, cols};
    Copy(b + index * size, size, solution.data);
    u.Eliminate(lower + at, diagonal + at, upper + at, solution);
    const Real<T> step = kEpsilon<Real<T>> * u.LargestElement();
    u.Substitute(solution, [&](size_t i) HWY_ATTR {
      return PerturbPivot(u.pivot[i], LargestPart(solution[i], cols), step);
    });
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_TRIDIAGONAL_SOLVE_INL_H_
