// Matrices in scratch memory, the vectors that their rows are made of, and the loop over a batch.
//
// A scratch row is aligned and padded with zeros to a whole vector. Loops over [begin, end) widen
// that range to whole vectors, so they have no tails and do not depend on the caller's alignment.
#if defined(HLO2CPP_RUNTIME_LINALG_MATRIX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_LINALG_MATRIX_INL_H_
#undef HLO2CPP_RUNTIME_LINALG_MATRIX_INL_H_
#else
#define HLO2CPP_RUNTIME_LINALG_MATRIX_INL_H_
#endif

#include <cstddef>

#include <type_traits>
#include "runtime/arithmetic.h"
#include "runtime/linalg/scalar-inl.h"
#include "runtime/linalg/workspace.h"
#include "runtime/simd-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace linalg {

// Vectors of real numbers.
template <typename T, bool = kIsReal<T>>
struct Simd {
  using D = hn::CappedTag<T, LinalgWorkspace::kLineBytes / sizeof(T)>;
  using V = hn::Vec<D>;

  static HWY_INLINE size_t Lanes() { return hn::Lanes(D()); }
  static HWY_INLINE V Set(T x) { return hn::Set(D(), x); }
  static HWY_INLINE V Load(const T* from) { return hn::LoadU(D(), from); }
  static HWY_INLINE void Store(V v, T* to) { hn::StoreU(v, D(), to); }
  static HWY_INLINE V Conj(V v) { return v; }
  static HWY_INLINE V Mul(V a, V b) { return hn::Mul(a, b); }
  static HWY_INLINE V MulAdd(V a, V b, V c) { return hn::MulAdd(a, b, c); }
  static HWY_INLINE V NegMulAdd(V a, V b, V c) { return hn::NegMulAdd(a, b, c); }
  static HWY_INLINE T Sum(V v) { return hn::GetLane(hn::SumOfLanes(D(), v)); }
  // The first `count` lanes of `low`, and the others of `high`.
  static HWY_INLINE V Splice(V low, size_t count, V high) {
    return hn::IfThenElse(hn::FirstN(D(), count), low, high);
  }
  // Copies less than a vector into a scratch vector, and clears the rest of that.
  static HWY_INLINE void CopyPadded(const T* from, size_t count, T* to) {
    if constexpr (HWY_MEM_OPS_MIGHT_FAULT) {
      Store(Set(0), to);
      for (size_t i = 0; i < count; ++i) to[i] = from[i];
    } else {
      Store(hn::MaskedLoad(AccessMask(D(), count), D(), from), to);
    }
  }
};

// A complex number is a vector of one lane.
template <typename T>
struct Simd<T, false> {
  using V = T;

  static constexpr size_t Lanes() { return 1; }
  static HWY_INLINE V Set(T x) { return x; }
  static HWY_INLINE V Load(const T* from) { return *from; }
  static HWY_INLINE void Store(V v, T* to) { *to = v; }
  static HWY_INLINE V Conj(V v) { return linalg::Conj(v); }
  static HWY_INLINE V Mul(V a, V b) { return linalg::MulAdd(a, b, T(0)); }
  static HWY_INLINE V MulAdd(V a, V b, V c) { return linalg::MulAdd(a, b, c); }
  static HWY_INLINE V NegMulAdd(V a, V b, V c) { return linalg::MulAdd(-a, b, c); }
  static HWY_INLINE T Sum(V v) { return v; }
  static HWY_INLINE V Splice(V low, size_t count, V high) { return count > 0 ? low : high; }
  static HWY_INLINE void CopyPadded(const T* /*from*/, size_t /*count*/, T* /*to*/) {}
};

// The first element of the vector that holds element `index`.
template <typename T>
HWY_INLINE size_t VectorStart(size_t index) {
  return index & ~(Simd<T>::Lanes() - 1);
}

template <typename T>
struct Matrix {
  T* data;
  size_t stride;

  T* operator[](size_t row) const { return data + row * stride; }
  Matrix From(size_t row) const { return {data + row * stride, stride}; }
};

// Hands out a worker's scratch, of which LinalgWorkspace gives the size.
class Scratch {
 public:
  explicit Scratch(std::byte* memory) : next_(memory) {}

  template <typename T>
  T* Take(size_t bytes) {
    next_ += bytes;
    return reinterpret_cast<T*>(next_ - bytes);
  }
  template <typename T>
  Matrix<T> TakeRows(size_t count, size_t length) {
    const size_t row_bytes = LinalgWorkspace(sizeof(T)).Row(length);
    return {Take<T>(count * row_bytes), row_bytes / sizeof(T)};
  }
  template <typename T>
  T* TakeRow(size_t length) {
    return TakeRows<T>(1, length).data;
  }

 private:
  std::byte* next_;
};

// Calls body(index, scratch) for each matrix, of which one takes about `operations` multiply-adds.
template <typename Body>
HWY_INLINE void ForEachMatrix(const Workers& workers, size_t batch, size_t operations,
                              const Body& body) {
  constexpr size_t kOperationsPerTask = 1 << 15;
  constexpr size_t kOverheadPerMatrix = 64;
  if (batch == 1) return body(0, Scratch(workers.scratch()));
  const size_t per_task = 1 + kOperationsPerTask / (operations + kOverheadPerMatrix);
  workers.Run(DivideUp(batch, per_task), [&](size_t task, std::byte* memory) HWY_ATTR {
    const size_t end = Min(batch, (task + 1) * per_task);
    for (size_t index = task * per_task; index < end; ++index) body(index, Scratch(memory));
  });
}

// A routine's size is a size_t, or one of these if the routine is to be compiled for it.
template <size_t kSize>
using FixedSize = std::integral_constant<size_t, kSize>;
// Its value if it is fixed, and otherwise 0.
template <typename Size>
inline constexpr size_t kFixedSize = Size();

// Callers may give a size that is not fixed as any integer.
constexpr size_t AsSize(size_t size) { return size; }
template <size_t kSize>
constexpr FixedSize<kSize> AsSize(FixedSize<kSize> size) {
  return size;
}

template <typename T>
HWY_INLINE void Fill(T* to, size_t count, T value) {
  for (size_t i = 0; i < count; ++i) to[i] = value;
}

template <typename T>
HWY_INLINE void Copy(const T* HWY_RESTRICT from, size_t count, T* HWY_RESTRICT to) {
  using S = Simd<T>;
  const size_t whole = VectorStart<T>(count);
  for (size_t i = 0; i < whole; i += S::Lanes()) S::Store(S::Load(from + i), to + i);
  for (size_t i = whole; i < count; ++i) to[i] = from[i];
}

template <typename T>
HWY_INLINE void ClearRows(Matrix<T> rows, size_t count, size_t length) {
  using S = Simd<T>;
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j < length; j += S::Lanes()) S::Store(S::Set(0), rows[i] + j);
  }
}

template <typename T>
HWY_INLINE void SwapRows(T* x, T* y, size_t length) {
  using S = Simd<T>;
  for (size_t j = 0; j < length; j += S::Lanes()) {
    const auto old_x = S::Load(x + j);
    S::Store(S::Load(y + j), x + j);
    S::Store(old_x, y + j);
  }
}

template <typename T>
HWY_INLINE void ConjugateRows(Matrix<T> rows, size_t count, size_t length) {
  for (size_t i = 0; i < count && !kIsReal<T>; ++i) {
    for (size_t j = 0; j < length; ++j) rows[i][j] = Conj(rows[i][j]);
  }
}

// Calls visit(row, col) on every element, in an order that suits a matrix and its transpose alike.
template <typename Visit>
HWY_INLINE void ForEachElement(size_t rows, size_t cols, const Visit& visit) {
  constexpr size_t kStrip = 8;
  const size_t whole = rows - rows % kStrip;
  for (size_t first = 0; first < whole; first += kStrip) {
    for (size_t col = 0; col < cols; ++col) {
      HWY_UNROLL(8)
      for (size_t i = 0; i < kStrip; ++i) visit(first + i, col);
    }
  }
  for (size_t row = whole; row < rows; ++row) {
    for (size_t col = 0; col < cols; ++col) visit(row, col);
  }
}

// The next four move a dense `rows` by `cols` matrix to and from scratch, where a scratch row holds
// one of its rows or one of its columns.
template <typename T>
HWY_INLINE void LoadRows(const T* dense, size_t rows, size_t cols, Matrix<T> to) {
  const size_t whole = VectorStart<T>(cols);
  for (size_t i = 0; i < rows; ++i) {
    Copy(dense + i * cols, whole, to[i]);
    if (whole < cols) Simd<T>::CopyPadded(dense + i * cols + whole, cols - whole, to[i] + whole);
  }
}

template <typename T>
HWY_INLINE void StoreRows(Matrix<T> from, size_t rows, size_t cols, T* dense) {
  for (size_t i = 0; i < rows; ++i) Copy(from[i], cols, dense + i * cols);
}

template <typename T>
void LoadColumns(const T* dense, size_t rows, size_t cols, Matrix<T> to) {
  ClearRows(to, cols, rows);
  ForEachElement(rows, cols, [&](size_t i, size_t j) HWY_ATTR { to[j][i] = dense[i * cols + j]; });
}

template <typename T>
void StoreColumns(Matrix<T> from, size_t rows, size_t cols, T* dense) {
  ForEachElement(rows, cols,
                 [&](size_t i, size_t j) HWY_ATTR { dense[i * cols + j] = from[j][i]; });
}

}  // namespace linalg

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_LINALG_MATRIX_INL_H_
