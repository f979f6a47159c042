// Householder reflectors H = I - tau v v', with LAPACK's signs. Matrices are held a column to a
// scratch row. A reflector at position k is packed into the column that it clears: v is zero before
// k, an implied 1 at k, and stored after k.
#if defined(HLO2CPP_RUNTIME_LINALG_HOUSEHOLDER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_HOUSEHOLDER_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_HOUSEHOLDER_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_HOUSEHOLDER_INL_H_
#endif

#include <cstddef>

#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/row_ops-inl.h"
#include "runtime/linalg/scalar-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Of x[begin, end), where the padding follows `end`.
template <typename T>
HWY_INLINE Real<T> SumOfSquares(const T* x, size_t begin, size_t end) {
  using S = Simd<T>;
  if (begin >= end) return 0;
  const size_t start = VectorStart<T>(begin);
  const auto head = S::Splice(S::Set(0), begin - start, S::Load(x + start));
  auto sum = S::Mul(S::Conj(head), head);
  for (size_t j = start + S::Lanes(); j < end; j += S::Lanes()) {
    sum = S::MulAdd(S::Conj(S::Load(x + j)), S::Load(x + j), sum);
  }
  return Re(S::Sum(sum));
}

template <typename T>
Real<T> EuclideanNorm(const T* x, size_t begin, size_t end) {
  using R = Real<T>;
  const R sum = SumOfSquares(x, begin, end);
  if (sum >= kTiny<R> && sum <= kHuge<R>) return Sqrt(sum);
  const R unit = PowerOfTwoNear(LargestPart(x + begin, end - begin));
  R scaled_sum = 0;
  for (size_t j = begin; j < end; ++j) scaled_sum += AbsSquared(x[j] / unit);
  return Sqrt(scaled_sum) * unit;
}

// Finds H such that H' x is real at k and zero after it. Packs both into x, and returns tau.
template <typename T>
T MakeReflector(T* x, size_t k, size_t end) {
  using R = Real<T>;
  using S = Simd<T>;
  R unit = 1;
  R tail = SumOfSquares(x, k + 1, end);
  if (HWY_UNLIKELY(!(tail >= kTiny<R> && tail + AbsSquared(x[k]) <= kHuge<R>))) {
    if (LargestPart(x + k + 1, end - k - 1) == 0 && Im(x[k]) == 0) return 0;
    unit = PowerOfTwoNear(LargestPart(x + k, end - k));
    for (size_t j = k; j < end; ++j) x[j] /= unit;
    tail = SumOfSquares(x, k + 1, end);
  }
  const T alpha = x[k];
  const R beta = -CopySign(Sqrt(tail + AbsSquared(alpha)), Re(alpha));
  const T factor = T(1) / (alpha - beta);
  const size_t start = VectorStart<T>(k);
  const auto head = S::Load(x + start);
  const auto finished = S::Splice(head, k - start, S::Set(beta * unit));
  S::Store(S::Splice(finished, k - start + 1, S::Mul(head, S::Set(factor))), x + start);
  ScaleRow(x, factor, start + S::Lanes(), end);
  return (beta - alpha) / beta;
}

// Spells out v, from the vector that holds position k. `packed` may be `v`.
template <typename T>
HWY_INLINE void UnpackReflector(const T* packed, size_t k, size_t end, T* v) {
  using S = Simd<T>;
  const size_t start = VectorStart<T>(k);
  const auto implied = S::Splice(S::Set(0), k - start, S::Set(1));
  S::Store(S::Splice(implied, k - start + 1, S::Load(packed + start)), v + start);
  for (size_t j = start + S::Lanes(); j < end; j += S::Lanes())
    S::Store(S::Load(packed + j), v + j);
}

// A = H A, for `count` columns of A.
template <typename T>
void ReflectFromLeft(const T* v, T tau, size_t k, size_t end, Matrix<T> columns, size_t count) {
  using S = Simd<T>;
  if (tau == T(0)) return;
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const Matrix<T> x = columns.From(i);
    auto s0 = S::Set(0), s1 = s0, s2 = s0, s3 = s0;
    for (size_t j = VectorStart<T>(k); j < end; j += S::Lanes()) {
      const auto weight = S::Conj(S::Load(v + j));
      s0 = S::MulAdd(weight, S::Load(x[0] + j), s0);
      s1 = S::MulAdd(weight, S::Load(x[1] + j), s1);
      s2 = S::MulAdd(weight, S::Load(x[2] + j), s2);
      s3 = S::MulAdd(weight, S::Load(x[3] + j), s3);
    }
    s0 = S::Set(tau * S::Sum(s0));
    s1 = S::Set(tau * S::Sum(s1));
    s2 = S::Set(tau * S::Sum(s2));
    s3 = S::Set(tau * S::Sum(s3));
    for (size_t j = VectorStart<T>(k); j < end; j += S::Lanes()) {
      const auto direction = S::Load(v + j);
      S::Store(S::NegMulAdd(s0, direction, S::Load(x[0] + j)), x[0] + j);
      S::Store(S::NegMulAdd(s1, direction, S::Load(x[1] + j)), x[1] + j);
      S::Store(S::NegMulAdd(s2, direction, S::Load(x[2] + j)), x[2] + j);
      S::Store(S::NegMulAdd(s3, direction, S::Load(x[3] + j)), x[3] + j);
    }
  }
  for (; i < count; ++i) {
    SubtractMultiple(columns[i], tau * InnerProduct(v, columns[i], k, end), v, k, end);
  }
}

// y = tau A v in rows [begin, end), where A has `count` columns and v is zero before k.
template <typename T>
void MultiplyByReflector(Matrix<T> columns, size_t count, const T* v, T tau, size_t k, size_t begin,
                         size_t end, T* y) {
  ClearRows(Matrix<T>{y, 0}, 1, end);
  SubtractCombination(y, Coefficients<T>{v + k, 0, 1}, columns.From(k), count - k, begin, end);
  ScaleRow(y, -tau, begin, end);
}

// A = A H in rows [begin, end), where A has `count` columns. `y` is a spare column.
template <typename T>
void ReflectFromRight(const T* v, T tau, size_t k, Matrix<T> columns, size_t count, size_t begin,
                      size_t end, T* y) {
  if (tau == T(0)) return;
  MultiplyByReflector(columns, count, v, tau, k, begin, end, y);
  for (size_t j = k; j < count; ++j) SubtractMultiple(columns[j], Conj(v[j]), y, begin, end);
}

// Clears column k below the diagonal, reflects the later columns likewise, and returns tau.
template <typename T>
T ClearBelowDiagonal(Matrix<T> columns, size_t rows, size_t cols, size_t k, T* v) {
  const T tau = MakeReflector(columns[k], k, rows);
  UnpackReflector(columns[k], k, rows, v);
  ReflectFromLeft(v, Conj(tau), k, rows, columns.From(k + 1), cols - k - 1);
  return tau;
}

// The length of the diagonal next to the main one.
constexpr size_t OffDiagonalLength(size_t n) { return n > 0 ? n - 1 : 0; }

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_HOUSEHOLDER_INL_H_
