// The two ways in which lines lie in a worker's buffers. Each says how to transform a buffer, and
// how a loop over its elements fills vectors.
#if defined(HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
#undef HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
#endif

#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/fft/butterflies-inl.h"
#include "runtime/fft/plan.h"
#include "runtime/fft/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

// A vector is one element of several lines.
template <class D>
struct Across {
  static D tag() { return {}; }
  static size_t step() { return 1; }
  static HWY_INLINE hn::Vec<D> Factor(const hn::TFromD<D>* factor) { return hn::Set(D(), *factor); }
  // Reverses the order of the elements in a vector.
  static HWY_INLINE hn::Vec<D> Mirror(hn::Vec<D> v) { return v; }
};

// A vector is several elements of one line.
template <class D>
struct Along {
  static D tag() { return {}; }
  static size_t step() { return hn::Lanes(D()); }
  static HWY_INLINE hn::Vec<D> Factor(const hn::TFromD<D>* factor) {
    return hn::LoadU(D(), factor);
  }
  static HWY_INLINE hn::Vec<D> Mirror(hn::Vec<D> v) { return hn::Reverse(D(), v); }
};

// Several lines, in a tile.
template <typename T>
struct Tiled {
  using Single = Across<Tag<T>>;
  using Bulk = Single;

  static Elements<T> ElementsOf(const fft_plan::Axis& /*axis*/, T* buffer) {
    return Elements<T>::OfTile(buffer);
  }

  // Returns whether the result is in `spare`.
  static bool Transform(const fft_plan::Axis& axis, const T* factors, const Elements<T>& data,
                        const Elements<T>& spare, T* /*column_buffer*/) {
    TransformElements(axis.first, factors, data, spare);
    return true;
  }
};

// One line: its real parts, and then its imaginary parts.
template <typename T>
struct Folded {
  using Single = Across<hn::CappedTag<T, 1>>;
  using Bulk = Along<Tag<T>>;

  static Elements<T> ElementsOf(const fft_plan::Axis& axis, T* buffer) {
    return {buffer, buffer + axis.buffer_size / 2, 1};
  }

  // The four-step method: transforms the columns of the line's matrix, multiplies by roots,
  // transposes, and transforms the columns again. A last, partial vector overlaps the one before.
  static bool Transform(const fft_plan::Axis& axis, const T* factors, const Elements<T>& data,
                        const Elements<T>& spare, T* column_buffer) {
    const size_t lanes = hn::Lanes(Tag<T>());
    const size_t height = axis.first.length;
    const size_t width = axis.second.length;
    const auto tile = Elements<T>::OfTile(column_buffer);
    for (size_t next = 0; next < width; next += lanes) {
      const size_t column = Min(next, width - lanes);
      TransformElements(axis.first, factors, data.Pick(column, width), tile);
      for (size_t next_row = 0; next_row < height; next_row += lanes) {
        const size_t row = Min(next_row, height - lanes);
        const T* roots = factors + row * width + column;
        MultiplyAndTranspose(column_buffer + 2 * row * lanes, roots + axis.fold_factors.re,
                             roots + axis.fold_factors.im, width,
                             spare.Pick(column * height + row, height));
      }
    }
    for (size_t next = 0; next < height; next += lanes) {
      const size_t row = Min(next, height - lanes);
      const Elements<T> out = data.Pick(row, height);
      // Rows that are far apart would evict each other between passes.
      const bool in_place = height <= 64;
      TransformElements(axis.second, factors, spare.Pick(row, height), in_place ? out : tile);
      for (size_t k = 0; !in_place && k < width; ++k) {
        Vector<T> re, im;
        tile.Load(k, re, im);
        out.Store(k, re, im);
      }
    }
    return false;
  }

  // `size` real numbers, of which those at odd positions are imaginary parts.
  static HWY_NOINLINE void Read(const T* from, size_t size, Elements<T> line) {
    const Tag<T> d;
    size_t i = 0;
    for (; i + 2 * hn::Lanes(d) <= size; i += 2 * hn::Lanes(d)) {
      Vector<T> re, im;
      hn::LoadInterleaved2(d, from + i, re, im);
      line.Store(i / 2, re, im);
    }
    for (; i < size; ++i) *line.Part(i) = from[i];
  }

  static HWY_NOINLINE void Write(Elements<T> line, size_t size, T* to) {
    const Tag<T> d;
    size_t i = 0;
    for (; i + 2 * hn::Lanes(d) <= size; i += 2 * hn::Lanes(d)) {
      Vector<T> re, im;
      line.Load(i / 2, re, im);
      hn::StoreInterleaved2(re, im, d, to + i);
    }
    for (; i < size; ++i) to[i] = *line.Part(i);
  }

 private:
  // One square of a tile.
  static HWY_NOINLINE void MultiplyAndTranspose(const T* square, const T* roots_re,
                                                const T* roots_im, size_t width,
                                                const Elements<T>& to) {
    const Tag<T> d;
    const Elements<T> rows = to;  // Vector stores could alias the original.
    const auto product = [&](size_t k, bool imaginary) HWY_ATTR {
      auto re = hn::Load(d, square + 2 * k * hn::Lanes(d));
      auto im = hn::Load(d, square + (2 * k + 1) * hn::Lanes(d));
      Multiply(re, im, hn::LoadU(d, roots_re + k * width), hn::LoadU(d, roots_im + k * width));
      return imaginary ? im : re;
    };
    TransposeSquare<Tag<T>>([&](size_t k) HWY_ATTR { return product(k, false); },
                            [&](size_t k) { return rows.re + k * rows.step; });
    TransposeSquare<Tag<T>>([&](size_t k) HWY_ATTR { return product(k, true); },
                            [&](size_t k) { return rows.im + k * rows.step; });
  }
};

}  // namespace fft

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
