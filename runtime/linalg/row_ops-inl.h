// The inner loops of the factorisations, on scratch rows. Each widens [begin, end) to whole
// vectors.
#if defined(HLO2CPP_RUNTIME_LINALG_ROW_OPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_ROW_OPS_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_ROW_OPS_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_ROW_OPS_INL_H_
#endif

#include <cstddef>
#include <type_traits>

#include "runtime/linalg/matrix-inl.h"
#include "runtime/linalg/scalar-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

template <typename T>
HWY_INLINE void ScaleRow(T* x, T factor, size_t begin, size_t end) {
  using S = Simd<T>;
  for (size_t j = VectorStart<T>(begin); j < end; j += S::Lanes()) {
    S::Store(S::Mul(S::Set(factor), S::Load(x + j)), x + j);
  }
}

// y -= factor * x
template <typename T>
HWY_INLINE void SubtractMultiple(T* y, T factor, const T* x, size_t begin, size_t end) {
  using S = Simd<T>;
  for (size_t j = VectorStart<T>(begin); j < end; j += S::Lanes()) {
    S::Store(S::NegMulAdd(S::Set(factor), S::Load(x + j), S::Load(y + j)), y + j);
  }
}

// The sum of conj(x) * y.
template <typename T>
HWY_INLINE T InnerProduct(const T* x, const T* y, size_t begin, size_t end) {
  using S = Simd<T>;
  auto sum = S::Set(0);
  for (size_t j = VectorStart<T>(begin); j < end; j += S::Lanes()) {
    sum = S::MulAdd(S::Conj(S::Load(x + j)), S::Load(y + j), sum);
  }
  return S::Sum(sum);
}

// Scales finite rows by a power of two, and returns the factor that undoes it, or NaN if an element
// is not finite. The largest element goes as high as leaves room for sums of squares, to 2^48 in
// single precision, so that the small ones stay far from underflow.
template <typename T>
Real<T> Normalise(Matrix<T> rows, size_t count, size_t length) {
  using R = Real<T>;
  constexpr R kTarget = std::is_same_v<R, float> ? 0x1p48 : 0x1p480;
  R largest = 0;
  for (size_t i = 0; i < count; ++i) {
    const R in_row = LargestPart(rows[i], length);
    if (!(in_row <= kHuge<R>)) return kNan<R>;
    largest = Max(largest, in_row);
  }
  const R unit = PowerOfTwoNear(largest / kTarget);
  for (size_t i = 0; i < count; ++i) ScaleRow(rows[i], T(1 / unit), 0, length);
  return unit;
}

// A matrix that is read an element at a time, and so may be transposed or conjugated for nothing.
template <typename T, bool kConjugate = false>
struct Coefficients {
  const T* data;
  size_t row_stride;
  size_t col_stride;

  HWY_INLINE T operator()(size_t row, size_t col) const {
    return Conj<kConjugate>(data[row * row_stride + col * col_stride]);
  }
  Coefficients From(size_t row, size_t col) const {
    return {data + row * row_stride + col * col_stride, row_stride, col_stride};
  }
};

// y -= the sum over k < depth of a(0, k) * b[k]
template <typename T, typename A>
HWY_INLINE void SubtractCombination(T* y, A a, Matrix<T> b, size_t depth, size_t begin,
                                    size_t end) {
  using S = Simd<T>;
  const size_t lanes = S::Lanes();
  size_t j = VectorStart<T>(begin);
  for (; j + 3 * lanes < end; j += 4 * lanes) {
    auto y0 = S::Load(y + j), y1 = S::Load(y + j + lanes);
    auto y2 = S::Load(y + j + 2 * lanes), y3 = S::Load(y + j + 3 * lanes);
    for (size_t k = 0; k < depth; ++k) {
      const auto factor = S::Set(a(0, k));
      y0 = S::NegMulAdd(factor, S::Load(b[k] + j), y0);
      y1 = S::NegMulAdd(factor, S::Load(b[k] + j + lanes), y1);
      y2 = S::NegMulAdd(factor, S::Load(b[k] + j + 2 * lanes), y2);
      y3 = S::NegMulAdd(factor, S::Load(b[k] + j + 3 * lanes), y3);
    }
    S::Store(y0, y + j);
    S::Store(y1, y + j + lanes);
    S::Store(y2, y + j + 2 * lanes);
    S::Store(y3, y + j + 3 * lanes);
  }
  for (; j < end; j += lanes) {
    auto sum = S::Load(y + j);
    for (size_t k = 0; k < depth; ++k) sum = S::NegMulAdd(S::Set(a(0, k)), S::Load(b[k] + j), sum);
    S::Store(sum, y + j);
  }
}

constexpr size_t kTileRows = 4;

// SubtractProduct on kTileRows rows, for the vector at column j and, if kWide, the next one.
template <bool kWide, typename T, typename A>
HWY_INLINE void SubtractTile(Matrix<T> c, A a, Matrix<T> b, size_t depth, size_t j) {
  using S = Simd<T>;
  // A narrow tile computes one vector twice, which the compiler sees through.
  const size_t next = kWide ? j + S::Lanes() : j;
  auto c0 = S::Load(c[0] + j), d0 = S::Load(c[0] + next);
  auto c1 = S::Load(c[1] + j), d1 = S::Load(c[1] + next);
  auto c2 = S::Load(c[2] + j), d2 = S::Load(c[2] + next);
  auto c3 = S::Load(c[3] + j), d3 = S::Load(c[3] + next);
  for (size_t k = 0; k < depth; ++k) {
    const auto left = S::Load(b[k] + j), right = S::Load(b[k] + next);
    const auto update = [&](size_t row, auto& first, auto& second) HWY_ATTR {
      const auto factor = S::Set(a(row, k));
      first = S::NegMulAdd(factor, left, first);
      second = S::NegMulAdd(factor, right, second);
    };
    update(0, c0, d0);
    update(1, c1, d1);
    update(2, c2, d2);
    update(3, c3, d3);
  }
  const auto store = [&](size_t row, auto first, auto second) HWY_ATTR {
    S::Store(first, c[row] + j);
    if (kWide) S::Store(second, c[row] + next);
  };
  store(0, c0, d0);
  store(1, c1, d1);
  store(2, c2, d2);
  store(3, c3, d3);
}

// c -= a b, where a is `rows` by `depth`.
template <typename T, typename A>
void SubtractProduct(Matrix<T> c, A a, Matrix<T> b, size_t rows, size_t depth, size_t begin,
                     size_t end) {
  if (depth == 0) return;
  const size_t lanes = Simd<T>::Lanes();
  size_t i = 0;
  for (; i + kTileRows <= rows; i += kTileRows) {
    size_t j = VectorStart<T>(begin);
    for (; j + lanes < end; j += 2 * lanes)
      SubtractTile<true>(c.From(i), a.From(i, 0), b, depth, j);
    if (j < end) SubtractTile<false>(c.From(i), a.From(i, 0), b, depth, j);
  }
  for (; i < rows; ++i) SubtractCombination(c[i], a.From(i, 0), b, depth, begin, end);
}

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_ROW_OPS_INL_H_
