// The two ways in which lines lie in a worker's buffers: many in a tile, or one alone, as ordinary
// complex numbers, which is a tile of one lane. Each says how to transform a buffer, and how a loop
// over its elements fills vectors.
#if defined(HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
#undef HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
#endif

#include <cstddef>

#include "runtime/fft/butterflies-inl.h"
#include "runtime/fft/plan.h"
#include "runtime/fft/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

// A vector is one element of several lines.
template <class D>
struct Across {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  static D tag() { return {}; }
  static size_t step() { return 1; }

  static HWY_INLINE void Load(const T* data, size_t k, V& re, V& im) {
    re = hn::Load(D(), data + 2 * k * hn::Lanes(D()));
    im = hn::Load(D(), data + (2 * k + 1) * hn::Lanes(D()));
  }
  static HWY_INLINE void Store(V re, V im, T* data, size_t k) {
    hn::Store(re, D(), data + 2 * k * hn::Lanes(D()));
    hn::Store(im, D(), data + (2 * k + 1) * hn::Lanes(D()));
  }
  static HWY_INLINE void LoadFactor(const T* factors, size_t k, V& re, V& im) {
    re = hn::Set(D(), factors[2 * k]);
    im = hn::Set(D(), factors[2 * k + 1]);
  }
  // Reverses the order of the elements in a vector.
  static HWY_INLINE V Mirror(V v) { return v; }
};

// A vector is several elements of one line.
template <class D>
struct Along {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  static D tag() { return {}; }
  static size_t step() { return hn::Lanes(D()); }

  static HWY_INLINE void Load(const T* data, size_t k, V& re, V& im) {
    hn::LoadInterleaved2(D(), data + 2 * k, re, im);
  }
  static HWY_INLINE void Store(V re, V im, T* data, size_t k) {
    hn::StoreInterleaved2(re, im, D(), data + 2 * k);
  }
  static HWY_INLINE void LoadFactor(const T* factors, size_t k, V& re, V& im) {
    Load(factors, k, re, im);
  }
  static HWY_INLINE V Mirror(V v) { return hn::Reverse(D(), v); }
};

template <typename T>
struct Tiled {
  using Single = Across<Tag<T>>;
  using Bulk = Single;

  static void Transform(const fft_plan::Axis& axis, const T* factors, bool inverse, T* in, T* out,
                        T* /*column_buffers*/) {
    TransformTile(axis.first, factors, inverse, in, out);
  }
};

template <typename T>
struct Folded {
  using Single = Across<hn::CappedTag<T, 1>>;
  using Bulk = Along<Tag<T>>;

  // The four-step method: transforms the columns of the line's matrix, multiplies by roots,
  // transposes, and transforms the columns again.
  static void Transform(const fft_plan::Axis& axis, const T* factors, bool inverse, T* in, T* out,
                        T* column_buffers) {
    const size_t lanes = hn::Lanes(Tag<T>());
    const size_t height = axis.first.length;
    const size_t width = axis.second.length;
    T* before = column_buffers;
    T* after = column_buffers + axis.column_buffer_size;
    for (size_t column = 0; column < width; column += lanes) {
      const size_t count = Smaller(lanes, width - column);
      GatherColumns(in + 2 * column, count, height, width, before);
      TransformTile(axis.first, factors, inverse, before, after);
      const auto elements = Elements<T>::Of(after, inverse);
      const T* roots = factors + axis.fold_factors;
      for (size_t k = 1; k < height; ++k) {
        Vector<T> re, im, root_re, root_im;
        elements.Load(k, re, im);
        Bulk::LoadFactor(roots, k * width + column, root_re, root_im);
        Multiply(re, im, root_re, root_im);
        elements.Store(k, re, im);
      }
      ScatterRows(after, count, 2 * height, out + 2 * column * height);
    }
    for (size_t row = 0; row < height; row += lanes) {
      const size_t count = Smaller(lanes, height - row);
      GatherColumns(out + 2 * row, count, /*height=*/axis.second.length,
                    /*width=*/axis.first.length, before);
      TransformTile(axis.second, factors, inverse, before, after);
      ScatterColumns(after, count, /*height=*/axis.second.length, /*width=*/axis.first.length,
                     out + 2 * row);
    }
  }
};

}  // namespace fft

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_LAYOUTS_INL_H_
