// Factorisations and solves for a batch of small real matrices, one to each lane. They take the
// same arguments as those that they are named after, and LinalgWorkspace::InLanes of each matrix.
#if defined(HLO2CPP_RUNTIME_LINALG_IN_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_IN_LANES_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_IN_LANES_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_IN_LANES_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/arithmetic.h"
#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/options.h"
#include "runtime/ops/memory-inl.h"
#include "runtime/ops/transpose-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// A group of matrices in scratch, with a vector for each element.
template <typename T, size_t kRows, size_t kCols>
class Group {
 public:
  using S = Simd<T>;
  using D = typename S::D;

  // Of the `count` matrices from `dense` on. Any other lanes repeat the last.
  HWY_INLINE Group(const T* dense, size_t count, Scratch& scratch)
      : data_(scratch.Take<T>(LinalgWorkspace(sizeof(T)).InLanes(kSize))), count_(count) {
    for (size_t first = 0; first < kSize; first += S::Lanes()) {
      TransposeSquare<D>(
          [&](size_t lane) HWY_ATTR {
            return memory::LoadSome(D(), dense + Min(lane, count - 1) * kSize + first,
                                    Min(kSize - first, S::Lanes()));
          },
          [&](size_t element) HWY_ATTR { return data_ + (first + element) * S::Lanes(); });
    }
  }

  HWY_INLINE hn::Vec<D> operator()(size_t row, size_t col) const {
    return S::Load(data_ + (row * kCols + col) * S::Lanes());
  }
  HWY_INLINE void Set(size_t row, size_t col, hn::Vec<D> v) {
    S::Store(v, data_ + (row * kCols + col) * S::Lanes());
  }

  HWY_INLINE void CopyTo(T* dense) const {
    HWY_ALIGN T square[kMaxLanes<D>][kMaxLanes<D>];
    for (size_t first = 0; first < kSize; first += S::Lanes()) {
      TransposeSquare<D>([&](size_t element) HWY_ATTR { return (*this)(0, first + element); },
                         [&](size_t lane) { return square[lane]; });
      for (size_t lane = 0; lane < count_; ++lane)
        memory::StoreSome(D(), S::Load(square[lane]), dense + lane * kSize + first,
                          Min(kSize - first, S::Lanes()));
    }
  }

 private:
  static constexpr size_t kSize = kRows * kCols;

  T* data_;
  size_t count_;
};

// Calls body(first, count, scratch) for each group. A matrix takes about `operations`
// multiply-adds.
template <typename T, typename Body>
HWY_INLINE void ForEachGroup(const Workers& workers, size_t batch, size_t operations,
                             const Body& body) {
  const size_t lanes = Simd<T>::Lanes();
  ForEachMatrix(workers, DivideUp(batch, lanes), operations * lanes,
                [&](size_t group, Scratch scratch)
                    HWY_ATTR { body(group * lanes, Min(lanes, batch - group * lanes), scratch); });
}

// Pivots and `info` are counted in lanes of T.
template <typename T>
HWY_INLINE void StoreIntegers(typename Simd<T>::V numbers, size_t count, int32_t* to,
                              size_t stride = 1) {
  T lanes[kMaxLanes<typename Simd<T>::D>];
  Simd<T>::Store(numbers, lanes);
  for (size_t lane = 0; lane < count; ++lane) to[lane * stride] = static_cast<int32_t>(lanes[lane]);
}

// Keeps the first failure of each lane, counting from 1.
template <typename T, class V, class M>
HWY_INLINE V NoteFailure(V info, M fails, size_t step) {
  using S = Simd<T>;
  return hn::IfThenElse(hn::And(fails, hn::Eq(info, S::Set(0))), S::Set(static_cast<T>(step + 1)),
                        info);
}

// Replaces one triangle by its Cholesky factor, and returns `info`.
template <MatrixTriangle kTriangle, typename T, size_t kN>
HWY_INLINE auto FactorSymmetric(Group<T, kN, kN>& a) {
  using S = Simd<T>;
  constexpr bool kUpper = kTriangle == MatrixTriangle::kUpper;
  const auto u = [&](size_t i, size_t j) HWY_ATTR { return a(kUpper ? i : j, kUpper ? j : i); };
  const auto reduced = [&](size_t i, size_t j) HWY_ATTR {
    auto sum = u(i, j);
    for (size_t k = 0; k < i; ++k) sum = S::NegMulAdd(u(k, i), u(k, j), sum);
    return sum;
  };
  auto info = S::Set(0);
  for (size_t i = 0; i < kN; ++i) {
    const auto pivot = reduced(i, i);
    info = NoteFailure<T>(info, hn::Not(hn::Gt(pivot, S::Set(0))), i);
    const auto root = hn::Sqrt(hn::Abs(pivot));
    const auto reciprocal = hn::Div(S::Set(1), root);
    a.Set(i, i, root);
    for (size_t j = i + 1; j < kN; ++j)
      a.Set(kUpper ? i : j, kUpper ? j : i, S::Mul(reduced(i, j), reciprocal));
  }
  return info;
}

// Brings the row with the largest element of column k to row k, and returns where it was.
template <typename T, size_t kRows, size_t kCols>
HWY_INLINE auto RaisePivot(Group<T, kRows, kCols>& a, size_t k) {
  using S = Simd<T>;
  auto best = S::Set(static_cast<T>(k));
  auto largest = hn::Abs(a(k, k));
  for (size_t i = k + 1; i < kRows; ++i) {
    const auto is_larger = hn::Gt(hn::Abs(a(i, k)), largest);
    best = hn::IfThenElse(is_larger, S::Set(static_cast<T>(i)), best);
    largest = hn::IfThenElse(is_larger, hn::Abs(a(i, k)), largest);
  }
  for (size_t i = k + 1; i < kRows; ++i) {
    const auto is_best = hn::Eq(best, S::Set(static_cast<T>(i)));
    for (size_t j = 0; j < kCols; ++j) {
      const auto upper = a(k, j), lower = a(i, j);
      a.Set(k, j, hn::IfThenElse(is_best, lower, upper));
      a.Set(i, j, hn::IfThenElse(is_best, upper, lower));
    }
  }
  return best;
}

}  // namespace linalg

template <typename T, size_t kN, MatrixTriangle kTriangle>
void PotrfInLanes(const Workers& workers, size_t batch, const T* a, T* factor, int32_t* info,
                  std::byte* /*shared*/) {
  using namespace linalg;
  ForEachGroup<T>(workers, batch, kN * kN * kN / 6,
                  [&](size_t first, size_t count, Scratch scratch) HWY_ATTR {
                    Group<T, kN, kN> group(a + first * kN * kN, count, scratch);
                    StoreIntegers<T>(FactorSymmetric<kTriangle>(group), count, info + first);
                    group.CopyTo(factor + first * kN * kN);
                  });
}

template <typename T, size_t kN, MatrixTriangle kTriangle>
void CholeskyInLanes(const Workers& workers, size_t batch, const T* a, T* factor,
                     std::byte* /*shared*/) {
  using namespace linalg;
  using S = Simd<T>;
  ForEachGroup<T>(
      workers, batch, kN * kN * kN / 6, [&](size_t first, size_t count, Scratch scratch) HWY_ATTR {
        Group<T, kN, kN> group(a + first * kN * kN, count, scratch);
        const auto succeeded = hn::Eq(FactorSymmetric<kTriangle>(group), S::Set(0));
        for (size_t i = 0; i < kN; ++i) {
          for (size_t j = 0; j < kN; ++j) {
            const bool is_kept = kTriangle == MatrixTriangle::kUpper ? i <= j : i >= j;
            group.Set(
                i, j,
                hn::IfThenElse(succeeded, is_kept ? group(i, j) : S::Set(0), S::Set(kNan<T>)));
          }
        }
        group.CopyTo(factor + first * kN * kN);
      });
}

template <typename T, size_t kRows, size_t kCols>
void GetrfInLanes(const Workers& workers, size_t batch, const T* a, T* lu, int32_t* pivots,
                  int32_t* info, std::byte* /*shared*/) {
  using namespace linalg;
  using S = Simd<T>;
  constexpr size_t kSize = kRows * kCols;
  constexpr size_t kSteps = Min(kRows, kCols);
  ForEachGroup<T>(workers, batch, kSize * kSteps,
                  [&](size_t first, size_t count, Scratch scratch) HWY_ATTR {
                    Group<T, kRows, kCols> group(a + first * kSize, count, scratch);
                    auto failure = S::Set(0);
                    for (size_t k = 0; k < kSteps; ++k) {
                      StoreIntegers<T>(hn::Add(RaisePivot(group, k), S::Set(1)), count,
                                       pivots + first * kSteps + k, kSteps);
                      const auto is_zero = hn::Eq(group(k, k), S::Set(0));
                      failure = NoteFailure<T>(failure, is_zero, k);
                      const auto pivot = hn::IfThenElse(is_zero, S::Set(1), group(k, k));
                      for (size_t i = k + 1; i < kRows; ++i) {
                        const auto multiplier = hn::Div(group(i, k), pivot);
                        group.Set(i, k, multiplier);
                        for (size_t j = k + 1; j < kCols; ++j)
                          group.Set(i, j, S::NegMulAdd(multiplier, group(k, j), group(i, j)));
                      }
                    }
                    StoreIntegers<T>(failure, count, info + first);
                    group.CopyTo(lu + first * kSize);
                  });
}

template <typename T, size_t kRows, size_t kCols, MatrixSide kSide, MatrixTriangle kTriangle,
          MatrixOp kOp, MatrixDiagonal kDiagonal>
void TrsmInLanes(const Workers& workers, size_t batch, const T* a, const T* b, T* x,
                 std::byte* /*shared*/) {
  using namespace linalg;
  using S = Simd<T>;
  constexpr bool kLeft = kSide == MatrixSide::kLeft;
  constexpr bool kTransposed = ActsTransposed(kSide, kOp);
  constexpr bool kRunsDown = ActsAsLower(kSide, kOp, kTriangle);
  constexpr size_t kOrder = kLeft ? kRows : kCols;
  constexpr size_t kSize = kRows * kCols;
  ForEachGroup<T>(workers, batch, kSize * kOrder / 2,
                  [&](size_t first, size_t count, Scratch scratch) HWY_ATTR {
                    const Group<T, kOrder, kOrder> triangle(a + first * kOrder * kOrder, count,
                                                            scratch);
                    Group<T, kRows, kCols> sides(b + first * kSize, count, scratch);
                    for (size_t done = 0; done < kOrder; ++done) {
                      const size_t i = kRunsDown ? done : kOrder - 1 - done;
                      for (size_t system = 0; system < kSize / kOrder; ++system) {
                        auto sum = kLeft ? sides(i, system) : sides(system, i);
                        for (size_t step = 0; step < done; ++step) {
                          const size_t k = kRunsDown ? step : kOrder - 1 - step;
                          sum = S::NegMulAdd(kTransposed ? triangle(k, i) : triangle(i, k),
                                             kLeft ? sides(k, system) : sides(system, k), sum);
                        }
                        if (kDiagonal == MatrixDiagonal::kStored)
                          sum = hn::Div(sum, triangle(i, i));
                        sides.Set(kLeft ? i : system, kLeft ? system : i, sum);
                      }
                    }
                    sides.CopyTo(x + first * kSize);
                  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_IN_LANES_INL_H_
