// A tile holds as many lines as a vector has lanes. Each of its elements is a vector of real parts
// and then a vector of imaginary parts, so arithmetic on it needs no shuffles.
#if defined(HLO2CPP_RUNTIME_FFT_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_TILE_INL_H_
#undef HLO2CPP_RUNTIME_FFT_TILE_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_TILE_INL_H_
#endif

#include <cstddef>

#include "runtime/fft/plan.h"
#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

template <typename T>
using Tag = hn::CappedTag<T, fft_plan::kVectorBytes / sizeof(T)>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;

inline size_t Smaller(size_t a, size_t b) { return a < b ? a : b; }

// (re + i im) *= (by_re + i by_im).
template <class V>
HWY_INLINE void Multiply(V& re, V& im, V by_re, V by_im) {
  const V product_re = hn::NegMulAdd(im, by_im, hn::Mul(re, by_re));
  im = hn::MulAdd(re, by_im, hn::Mul(im, by_re));
  re = product_re;
}

// Transposes a square of vectors: reads row i at from(i), and writes column i at to(i).
template <typename T, class From, class To>
HWY_INLINE void TransposeSquare(const From& from, const To& to) {
  const Tag<T> d;
#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < hn::Lanes(d); ++i) {
    for (size_t j = 0; j < hn::Lanes(d); ++j) to(j)[i] = from(i)[j];
  }
#else
  constexpr size_t kLanes = hn::MaxLanes(Tag<T>());
  constexpr size_t kHalf = kLanes / 2;
  constexpr int kRounds = __builtin_ctzll(kLanes);
  Vector<T> rows[kRounds + 1][kLanes];
#pragma GCC unroll 16
  for (size_t i = 0; i < kLanes; ++i) rows[0][i] = hn::LoadU(d, from(i));
#pragma GCC unroll 4
  for (int round = 0; round < kRounds; ++round) {
    const Vector<T>* in = rows[round];
    Vector<T>* out = rows[round + 1];
#pragma GCC unroll 8
    for (size_t i = 0; i < kHalf; ++i) {
      if (sizeof(Vector<T>) != 32) {
        out[i] = hn::ConcatEven(d, in[2 * i + 1], in[2 * i]);
        out[i + kHalf] = hn::ConcatOdd(d, in[2 * i + 1], in[2 * i]);
      } else if (round == 0) {
        // AVX2 moves single lanes cheaply only within halves, so those are sorted out first.
        out[2 * i] = hn::ConcatLowerLower(d, in[i + kHalf], in[i]);
        out[2 * i + 1] = hn::ConcatUpperUpper(d, in[i + kHalf], in[i]);
      } else {
        out[2 * i] = hn::InterleaveLower(d, in[i], in[i + kHalf]);
        out[2 * i + 1] = hn::InterleaveUpper(d, in[i], in[i + kHalf]);
      }
    }
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kLanes; ++i) hn::StoreU(rows[kRounds][i], d, to(i));
#endif
}

// Rows are contiguous lines of `size` real numbers, one after another.
// Lanes that hold no line repeat the last.
template <typename T>
HWY_NOINLINE void GatherRows(const T* rows, size_t count, size_t size, T* tile) {
  const size_t lanes = hn::Lanes(Tag<T>());
  const auto row = [&](size_t i) { return rows + Smaller(i, count - 1) * size; };
  size_t k = 0;
  for (; k + lanes <= size; k += lanes) {
    TransposeSquare<T>([&](size_t i) { return row(i) + k; },
                       [&](size_t i) { return tile + (k + i) * lanes; });
  }
  for (; k < size; ++k) {
    for (size_t i = 0; i < lanes; ++i) tile[k * lanes + i] = row(i)[k];
  }
}

template <typename T>
HWY_NOINLINE void ScatterRows(const T* tile, size_t count, size_t size, T* rows) {
  const size_t lanes = hn::Lanes(Tag<T>());
  // Lanes that hold no line are written to a spare row.
  T spare[hn::MaxLanes(Tag<T>())];
  size_t k = 0;
  for (; k + lanes <= size; k += lanes) {
    TransposeSquare<T>([&](size_t i) { return tile + (k + i) * lanes; },
                       [&](size_t i) { return i < count ? rows + i * size + k : spare; });
  }
  for (; k < size; ++k) {
    for (size_t i = 0; i < count; ++i) rows[i * size + k] = tile[k * lanes + i];
  }
}

// Columns are neighbouring lines in a complex matrix of `height` by `width`.
template <typename T>
HWY_NOINLINE void GatherColumns(const T* columns, size_t count, size_t height, size_t width,
                                T* tile) {
  const Tag<T> d;
  const size_t lanes = hn::Lanes(d);
  for (size_t k = 0; k < height; ++k) {
    const T* from = columns + 2 * k * width;
    T* to = tile + 2 * k * lanes;
    // Lanes that hold no line are zero.
    auto re = hn::Zero(d);
    auto im = hn::Zero(d);
    if (count == lanes) hn::LoadInterleaved2(d, from, re, im);
    hn::Store(re, d, to);
    hn::Store(im, d, to + lanes);
    if (count == lanes) continue;
    for (size_t i = 0; i < count; ++i) {
      to[i] = from[2 * i];
      to[lanes + i] = from[2 * i + 1];
    }
  }
}

template <typename T>
HWY_NOINLINE void ScatterColumns(const T* tile, size_t count, size_t height, size_t width,
                                 T* columns) {
  const Tag<T> d;
  const size_t lanes = hn::Lanes(d);
  for (size_t k = 0; k < height; ++k) {
    const T* from = tile + 2 * k * lanes;
    T* to = columns + 2 * k * width;
    if (count == lanes) {
      hn::StoreInterleaved2(hn::Load(d, from), hn::Load(d, from + lanes), d, to);
      continue;
    }
    for (size_t i = 0; i < count; ++i) {
      to[2 * i] = from[i];
      to[2 * i + 1] = from[lanes + i];
    }
  }
}

}  // namespace fft

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_TILE_INL_H_
