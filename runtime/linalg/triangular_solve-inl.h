// Triangular systems. Every orientation becomes M X = B, where M is a view of the operand.
#if defined(HLO2CPP_RUNTIME_LINALG_TRIANGULAR_SOLVE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_TRIANGULAR_SOLVE_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_TRIANGULAR_SOLVE_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_TRIANGULAR_SOLVE_INL_H_
#endif

#include <cstddef>
#include <limits>

#include <type_traits>
#include <utility>
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Substitution runs down a lower triangle and up an upper one.
template <typename Order, bool kLower, MatrixDiagonal kDiagonal>
struct Substitution {
  Order order;

  // The first of the `count` rows that are solved after `done` others.
  constexpr size_t Next(size_t done, size_t count) const {
    return kLower ? done : order - done - count;
  }
  // The first of the `count` rows that were solved first.
  constexpr size_t Solved(size_t count) const { return Next(0, count); }

  // The fast solvers multiply by the reciprocal of each pivot, which keeps the slow division out of
  // the chain from row to row. Near the ends of the range a reciprocal overflows or is flushed.
  template <typename T, typename M>
  HWY_INLINE bool HasSafeReciprocals(M m) const {
    constexpr Real<T> kLeast = std::numeric_limits<Real<T>>::min() / kEpsilon<Real<T>>;
    if (kDiagonal == MatrixDiagonal::kUnit) return true;
    Real<T> least = 1, largest = 1;
    const size_t count = order;  // GCC drops the pragma of a loop that calls a conversion.
    HWY_UNROLL(8)
    for (size_t i = 0; i < count; ++i) {
      least = Min(least, Magnitude(m(i, i)));
      largest = Max(largest, Magnitude(m(i, i)));
    }
    return least >= kLeast && largest <= 1 / kLeast;
  }

  // One system, whose elements lie `stride` apart.
  template <typename T, typename M>
  HWY_NOINLINE void SolveByDivision(M m, const T* b, size_t stride, T* x) const {
    for (size_t done = 0; done < order; ++done) {
      const size_t i = Next(done, 1);
      T sum = b[i * stride];
      for (size_t k = Solved(done); k < Solved(done) + done; ++k) {
        sum = MulAdd(-m(i, k), x[k * stride], sum);
      }
      x[i * stride] = sum / m(i, i);
    }
  }

  // Solves kCount more rows of one system, with a register for each.
  template <size_t kCount, typename T, typename M>
  HWY_INLINE void SolveBlock(M m, size_t done, const T* HWY_RESTRICT b, T* HWY_RESTRICT x) const {
    const size_t first = Next(done, kCount);
    T sums[kCount];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kCount; ++i) sums[i] = b[first + i];
    // Oldest first, so that most of this overlaps the previous block.
    for (size_t step = 0; step < done; ++step) {
      const size_t k = Next(step, 1);
      const T solved = -x[k];
      HWY_UNROLL(8)
      for (size_t i = 0; i < kCount; ++i) sums[i] = MulAdd(m(first + i, k), solved, sums[i]);
    }
    HWY_UNROLL(8)
    for (size_t step = 0; step < kCount; ++step) {
      const size_t k = kLower ? step : kCount - 1 - step;
      if (kDiagonal == MatrixDiagonal::kStored) sums[k] *= T(1) / m(first + k, first + k);
      x[first + k] = sums[k];
      HWY_UNROLL(8)
      for (size_t i = 0; i < kCount; ++i) {
        if (kLower ? i > k : i < k) sums[i] = MulAdd(-m(first + i, first + k), sums[k], sums[i]);
      }
    }
  }

  // One system is bound by latency, so it is solved in place with scalars, whatever the strides.
  template <typename T, typename M>
  HWY_INLINE void SolveOne(M m, const T* b, T* x) const {
    constexpr size_t kBlock = kIsReal<T> ? 8 : 2;
    constexpr size_t kOrder = kFixedSize<Order>, kOdd = kOrder % kBlock;
    const size_t odd = order % kBlock;
    if constexpr (kOdd != 0) SolveBlock<kOdd>(m, 0, b, x);
    if constexpr (kOrder == 0) {
      for (size_t done = 0; done < odd; ++done) SolveBlock<1>(m, done, b, x);
    }
    if constexpr (kOrder == 0 || kOrder >= kBlock) {
      for (size_t done = odd; done < order; done += kBlock) SolveBlock<kBlock>(m, done, b, x);
    }
  }

  // Each column of `x` is a right-hand side, and becomes its solution.
  template <typename T, typename M>
  HWY_INLINE void SolveMany(M m, Matrix<T> x, size_t systems) const {
    // A small triangle is one tile, whose rows overlap in time.
    constexpr size_t kOrder = kFixedSize<Order>;
    constexpr size_t kTile = kOrder != 0 && kOrder <= 2 * kTileRows ? 2 * kTileRows : kTileRows;
    for (size_t done = 0; done < order; done += kTile) {
      const size_t count = Min(kTile, order - done);
      const size_t first = Next(done, count);
      if (done > 0) {
        SubtractProduct(x.From(first), m.From(first, Solved(done)), x.From(Solved(done)), count,
                        done, 0, systems);
      }
      for (size_t j = 0; j < systems; j += Simd<T>::Lanes()) SolveTile<kTile>(m, x, done, count, j);
    }
  }

  // Finishes `count` rows, at most kTile, in the vector at column j.
  template <size_t kTile, typename T, typename M>
  HWY_INLINE void SolveTile(M m, Matrix<T> x, size_t done, size_t count, size_t j) const {
    using S = Simd<T>;
    HWY_UNROLL(8)
    for (size_t step = 0; step < kTile; ++step) {
      if (step >= count) continue;
      const size_t i = Next(done + step, 1);
      auto sum = S::Load(x[i] + j);
      HWY_UNROLL(8)
      for (size_t earlier = 0; earlier < kTile; ++earlier) {
        const size_t k = Next(done + earlier, 1);
        if (earlier < step) sum = S::NegMulAdd(S::Set(m(i, k)), S::Load(x[k] + j), sum);
      }
      if (kDiagonal == MatrixDiagonal::kStored) sum = S::Mul(sum, S::Set(T(1) / m(i, i)));
      S::Store(sum, x[i] + j);
    }
  }
};

}  // namespace linalg

// Solves op(A) X = B or X op(A) = B, where B is kRows by kCols. kTriangle is A's, before op.
template <typename T, MatrixSide kSide, MatrixTriangle kTriangle, MatrixOp kOp,
          MatrixDiagonal kDiagonal, typename Rows, typename Cols>
void Trsm(const Workers& workers, size_t batch, Rows height, Cols width, const T* a, const T* b,
          T* x, std::byte* /*shared*/) {
  using namespace linalg;
  constexpr bool kLeft = kSide == MatrixSide::kLeft;
  const auto rows = AsSize(height);
  const auto cols = AsSize(width);
  const auto order = std::get<(kLeft ? 0 : 1)>(std::pair(rows, cols));
  const auto systems = std::get<(kLeft ? 1 : 0)>(std::pair(rows, cols));
  constexpr bool kTransposed = ActsTransposed(kSide, kOp);
  constexpr bool kLower = ActsAsLower(kSide, kOp, kTriangle);
  const Substitution<std::remove_const_t<decltype(order)>, kLower, kDiagonal> solver{order};
  constexpr size_t kSystems = kFixedSize<decltype(systems)>;
  if (rows * cols == 0) return;
  ForEachMatrix(workers, batch, rows * cols * order / 2, [&](size_t i, Scratch scratch) HWY_ATTR {
    const size_t first = i * rows * cols;
    const Coefficients<T, kOp == MatrixOp::kAdjoint> m{
        a + i * order * order, kTransposed ? 1 : size_t{order}, kTransposed ? size_t{order} : 1};
    if (HWY_UNLIKELY(!solver.template HasSafeReciprocals<T>(m))) {
      for (size_t system = 0; system < systems; ++system) {
        const size_t start = first + system * (kLeft ? 1 : size_t{cols});
        solver.SolveByDivision(m, b + start, kLeft ? size_t{cols} : 1, x + start);
      }
    } else if (systems == 1) {
      if constexpr (kSystems <= 1) solver.SolveOne(m, b + first, x + first);
    } else if constexpr (kSystems != 1) {
      const Matrix<T> work = scratch.TakeRows<T>(order, systems);
      if (kLeft) LoadRows(b + first, rows, cols, work);
      if (!kLeft) LoadColumns(b + first, rows, cols, work);
      solver.SolveMany(m, work, systems);
      if (kLeft) StoreRows(work, rows, cols, x + first);
      if (!kLeft) StoreColumns(work, rows, cols, x + first);
    }
  });
}

template <typename T, size_t kRows, size_t kCols, MatrixSide kSide, MatrixTriangle kTriangle,
          MatrixOp kOp, MatrixDiagonal kDiagonal>
void Trsm(const Workers& workers, size_t batch, const T* a, const T* b, T* x, std::byte* shared) {
  Trsm<T, kSide, kTriangle, kOp, kDiagonal>(workers, batch, linalg::FixedSize<kRows>(),
                                            linalg::FixedSize<kCols>(), a, b, x, shared);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_TRIANGULAR_SOLVE_INL_H_
