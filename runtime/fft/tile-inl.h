// A tile holds as many lines as a vector has lanes. Each of its elements is a vector of real parts
// and then a vector of imaginary parts, so arithmetic on it needs no shuffles.
#if defined(HLO2CPP_RUNTIME_FFT_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_TILE_INL_H_
#undef HLO2CPP_RUNTIME_FFT_TILE_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_TILE_INL_H_
#endif

#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/fft/plan.h"
#include "runtime/ops/transpose-inl.h"
#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

template <typename T>
using Tag = hn::CappedTag<T, fft_plan::kVectorBytes / sizeof(T)>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;

// Evenly spaced complex vectors. With `re` and `im` exchanged, a transform is its own inverse.
template <typename T>
struct Elements {
  T* re;
  T* im;
  size_t step;  // In real numbers.

  static Elements OfTile(T* tile) {
    const size_t lanes = hn::Lanes(Tag<T>());
    return {tile, tile + lanes, 2 * lanes};
  }
  Elements ExchangedIf(bool exchange) const { return exchange ? Elements{im, re, step} : *this; }
  // Elements first, first + every, first + 2 every, ...
  Elements Pick(size_t first, size_t every) const {
    return {re + first * step, im + first * step, step * every};
  }
  // The i-th of re[0], im[0], re[1], im[1], ...
  T* Part(size_t i) const { return (i % 2 == 0 ? re : im) + i / 2 * step; }

  template <class V, class D = Tag<T>>
  HWY_INLINE void Load(size_t k, V& r, V& i, D d = D()) const {
    r = hn::LoadU(d, re + k * step);
    i = hn::LoadU(d, im + k * step);
  }
  template <class V, class D = Tag<T>>
  HWY_INLINE void Store(size_t k, V r, V i, D d = D()) const {
    hn::StoreU(r, d, re + k * step);
    hn::StoreU(i, d, im + k * step);
  }
};

// (re + i im) *= (by_re + i by_im).
template <class V>
HWY_INLINE void Multiply(V& re, V& im, V by_re, V by_im) {
  const V product_re = hn::NegMulAdd(im, by_im, hn::Mul(re, by_re));
  im = hn::MulAdd(re, by_im, hn::Mul(im, by_re));
  re = product_re;
}

// Rows are contiguous lines of `size` real numbers, one after another.
// Lanes that hold no line repeat the last.
template <typename T>
HWY_NOINLINE void GatherRows(const T* rows, size_t count, size_t size, T* tile) {
  const size_t lanes = hn::Lanes(Tag<T>());
  const auto row = [&](size_t i) { return rows + Min(i, count - 1) * size; };
  size_t k = 0;
  for (; k + lanes <= size; k += lanes) {
    TransposeSquare<Tag<T>>([&](size_t i) HWY_ATTR { return hn::LoadU(Tag<T>(), row(i) + k); },
                            [&](size_t i) { return tile + (k + i) * lanes; });
  }
  for (; k < size; ++k) {
    for (size_t i = 0; i < lanes; ++i) tile[k * lanes + i] = row(i)[k];
  }
}

template <typename T>
HWY_NOINLINE void ScatterRows(const T* tile, size_t count, size_t size, T* rows) {
  const size_t lanes = hn::Lanes(Tag<T>());
  T spare[hn::MaxLanes(Tag<T>())];  // Takes the lanes that hold no line.
  size_t k = 0;
  for (; k + lanes <= size; k += lanes) {
    TransposeSquare<Tag<T>>([&](size_t i)
                                HWY_ATTR { return hn::Load(Tag<T>(), tile + (k + i) * lanes); },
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
