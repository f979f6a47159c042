// Reduces any transform, real or complex and of any length, to complex ones with small factors.
#if defined(HLO2CPP_RUNTIME_FFT_LINES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_LINES_INL_H_
#undef HLO2CPP_RUNTIME_FFT_LINES_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_LINES_INL_H_
#endif

#include <cstddef>

#include "runtime/fft/layouts-inl.h"
#include "runtime/fft/plan.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

// These loops take whole steps from k towards `end`, and return how far they got.
template <class Access, typename T>
HWY_INLINE size_t MultiplyElements(Elements<T> data, const T* factors, fft_plan::Planes planes,
                                   size_t k, size_t end) {
  const auto d = Access::tag();
  for (; k + Access::step() <= end; k += Access::step()) {
    hn::Vec<decltype(d)> re, im;
    data.Load(k, re, im, d);
    Multiply(re, im, Access::Factor(factors + planes.re + k),
             Access::Factor(factors + planes.im + k));
    data.Store(k, re, im, d);
  }
  return k;
}

template <class Access, typename T>
HWY_INLINE size_t ScaleElements(Elements<T> data, T scale, size_t k, size_t end) {
  const auto d = Access::tag();
  for (; k + Access::step() <= end; k += Access::step()) {
    hn::Vec<decltype(d)> re, im;
    data.Load(k, re, im, d);
    data.Store(k, hn::Mul(re, hn::Set(d, scale)), hn::Mul(im, hn::Set(d, scale)), d);
  }
  return k;
}

template <class Access, typename T>
HWY_INLINE size_t ClearElements(Elements<T> data, size_t k, size_t end) {
  const auto d = Access::tag();
  for (; k + Access::step() <= end; k += Access::step()) data.Store(k, hn::Zero(d), hn::Zero(d), d);
  return k;
}

// Turns the spectrum of a real line's even and odd elements, taken as `points` complex numbers,
// into that of the line. With conjugate factors it turns it back.
template <class Access, typename T>
HWY_INLINE size_t MixMirroredElements(Elements<T> data, const T* factors, fft_plan::Planes planes,
                                      size_t points, T scale, size_t k, size_t end) {
  const auto d = Access::tag();
  const auto scales = hn::Set(d, scale);
  for (; k + Access::step() <= end; k += Access::step()) {
    const size_t mirror = points - k - (Access::step() - 1);
    hn::Vec<decltype(d)> re, im, mirror_re, mirror_im;
    data.Load(k, re, im, d);
    data.Load(mirror, mirror_re, mirror_im, d);
    const auto even_re = hn::Add(re, Access::Mirror(mirror_re));
    const auto even_im = hn::Sub(im, Access::Mirror(mirror_im));
    auto odd_re = hn::Sub(re, Access::Mirror(mirror_re));
    auto odd_im = hn::Add(im, Access::Mirror(mirror_im));
    Multiply(odd_re, odd_im, Access::Factor(factors + planes.re + k),
             Access::Factor(factors + planes.im + k));
    data.Store(k, hn::MulAdd(even_re, scales, odd_re), hn::MulAdd(even_im, scales, odd_im), d);
    data.Store(mirror, Access::Mirror(hn::MulSub(even_re, scales, odd_re)),
               Access::Mirror(hn::NegMulAdd(even_im, scales, odd_im)), d);
  }
  return k;
}

// Transforms the lines in a worker's buffers, which are Tiled or Folded.
template <typename T, class Layout>
class Lines {
 public:
  Lines(const fft_plan::Axis& axis, const T* factors, bool inverse, T* scratch)
      : axis_(axis),
        factors_(factors),
        inverse_(inverse),
        data_(scratch),
        spare_(scratch + axis.buffer_size),
        column_buffer_(scratch + 2 * axis.buffer_size) {}

  // Where Transform finds its input, and where it has left its output. The two may differ.
  T* buffer() const { return data_; }
  Elements<T> data() const { return Layout::ElementsOf(axis_, data_); }

  void Transform() {
    if (axis_.is_halved()) return inverse_ ? EvenInverse() : EvenForward();
    if (axis_.real) return inverse_ ? OddInverse() : OddForward();
    TransformComplex();
    if (inverse_) Normalize();
  }

 private:
  using Single = typename Layout::Single;
  using Bulk = typename Layout::Bulk;
  using D = decltype(Single::tag());

  Elements<T> spare() const { return Layout::ElementsOf(axis_, spare_); }

  void EvenForward() {
    TransformComplex();
    hn::Vec<D> re, im;
    data().Load(0, re, im, D());
    data().Store(axis_.points, re, im, D());
    MixMirrored();
  }

  void EvenInverse() {
    DropImaginaryPart(0);
    DropImaginaryPart(axis_.points);
    MixMirrored();
    TransformComplex();
  }

  void OddForward() {
    for (size_t k = 0; k < axis_.length; ++k) {
      spare().Store(k, hn::LoadU(D(), data().Part(k)), hn::Zero(D()), D());
    }
    SwapBuffers();
    TransformComplex();
    DropImaginaryPart(0);
  }

  void OddInverse() {
    DropImaginaryPart(0);
    hn::Vec<D> re, im;
    for (size_t k = 1; k <= axis_.length / 2; ++k) {
      data().Load(k, re, im, D());
      data().Store(axis_.length - k, re, hn::Neg(im), D());
    }
    TransformComplex();
    Normalize();
    for (size_t k = 0; k < axis_.length; ++k) {
      data().Load(k, re, im, D());
      hn::StoreU(re, D(), data().Part(k));
    }
  }

  HWY_NOINLINE void TransformComplex() {
    if (axis_.points == 1) return;
    if (!axis_.is_padded()) return TransformPadded(inverse_);
    // Bluestein's method: between two multiplications by a chirp, the transform is a convolution.
    MultiplyBy(axis_.chirp, axis_.points);
    const size_t cleared = ClearElements<Bulk>(data(), axis_.points, axis_.padded);
    ClearElements<Single>(data(), cleared, axis_.padded);
    TransformPadded(/*inverse=*/false);
    MultiplyBy(axis_.chirp_spectrum, axis_.padded);
    TransformPadded(/*inverse=*/true);
    MultiplyBy(axis_.chirp, axis_.points);
  }

  HWY_NOINLINE void TransformPadded(bool inverse) {
    const bool in_spare = Layout::Transform(axis_, factors_, data().ExchangedIf(inverse),
                                            spare().ExchangedIf(inverse), column_buffer_);
    if (in_spare) SwapBuffers();
  }

  HWY_NOINLINE void MultiplyBy(fft_plan::Planes planes, size_t count) {
    const size_t done = MultiplyElements<Bulk>(data(), factors_, planes, 0, count);
    MultiplyElements<Single>(data(), factors_, planes, done, count);
  }

  HWY_NOINLINE void MixMirrored() {
    const auto scale = static_cast<T>(axis_.real_scale<fft_plan::Precise<T>>(inverse_));
    const size_t points = axis_.points;
    const size_t end = points / 2 + 1;
    const size_t done =
        MixMirroredElements<Bulk>(data(), factors_, axis_.real_factors, points, scale, 0, end);
    MixMirroredElements<Single>(data(), factors_, axis_.real_factors, points, scale, done, end);
  }

  HWY_NOINLINE void Normalize() {
    const auto scale = static_cast<T>(1 / static_cast<fft_plan::Precise<T>>(axis_.length));
    const size_t done = ScaleElements<Bulk>(data(), scale, 0, axis_.length);
    ScaleElements<Single>(data(), scale, done, axis_.length);
  }

  void DropImaginaryPart(size_t k) { hn::StoreU(hn::Zero(D()), D(), data().Part(2 * k + 1)); }

  void SwapBuffers() {
    T* const data = data_;
    data_ = spare_;
    spare_ = data;
  }

  const fft_plan::Axis& axis_;
  const T* factors_;
  bool inverse_;
  T* data_;
  T* spare_;
  T* column_buffer_;
};

}  // namespace fft

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_LINES_INL_H_
