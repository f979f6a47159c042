// Reduces any transform, real or complex and of any length, to complex ones with small factors.
#if defined(HLO2CPP_RUNTIME_FFT_LINES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_FFT_LINES_INL_H_
#undef HLO2CPP_RUNTIME_FFT_LINES_INL_H_
#else
#define HLO2CPP_RUNTIME_FFT_LINES_INL_H_
#endif

#include <cstddef>
#include <cstring>

#include "runtime/fft/layouts-inl.h"
#include "runtime/fft/plan.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace fft {

// These loops take whole steps from k towards `end`, and return how far they got.
template <class Access, typename T>
size_t MultiplyElements(T* data, const T* factors, size_t k, size_t end) {
  for (; k + Access::step() <= end; k += Access::step()) {
    typename Access::V re, im, factor_re, factor_im;
    Access::Load(data, k, re, im);
    Access::LoadFactor(factors, k, factor_re, factor_im);
    Multiply(re, im, factor_re, factor_im);
    Access::Store(re, im, data, k);
  }
  return k;
}

// Turns the spectrum of a real line's even and odd elements, taken as `points` complex numbers,
// into that of the line. With conjugate factors it turns it back.
template <class Access, typename T>
size_t MixMirroredElements(T* data, const T* factors, size_t points, T scale, size_t k,
                           size_t end) {
  const auto scales = hn::Set(Access::tag(), scale);
  for (; k + Access::step() <= end; k += Access::step()) {
    const size_t mirror = points - k - (Access::step() - 1);
    typename Access::V re, im, mirror_re, mirror_im, factor_re, factor_im;
    Access::Load(data, k, re, im);
    Access::Load(data, mirror, mirror_re, mirror_im);
    Access::LoadFactor(factors, k, factor_re, factor_im);
    const auto even_re = hn::Add(re, Access::Mirror(mirror_re));
    const auto even_im = hn::Sub(im, Access::Mirror(mirror_im));
    auto odd_re = hn::Sub(re, Access::Mirror(mirror_re));
    auto odd_im = hn::Add(im, Access::Mirror(mirror_im));
    Multiply(odd_re, odd_im, hn::Mul(factor_re, scales), hn::Mul(factor_im, scales));
    Access::Store(hn::MulAdd(even_re, scales, odd_re), hn::MulAdd(even_im, scales, odd_im), data,
                  k);
    Access::Store(Access::Mirror(hn::MulSub(even_re, scales, odd_re)),
                  Access::Mirror(hn::NegMulAdd(even_im, scales, odd_im)), data, mirror);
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
        column_buffers_(scratch + 2 * axis.buffer_size) {}

  // Where Transform finds its input, and where it has left its output. The two may differ.
  T* data() const { return data_; }

  void Transform() {
    if (axis_.is_halved()) return inverse_ ? EvenInverse() : EvenForward();
    if (axis_.real) return inverse_ ? OddInverse() : OddForward();
    TransformComplex();
    if (inverse_) Normalize(2 * axis_.length);
  }

 private:
  using Single = typename Layout::Single;
  using Bulk = typename Layout::Bulk;
  using V = typename Single::V;

  static size_t lanes() { return hn::Lanes(Single::tag()); }
  T inverse_scale() const { return static_cast<T>(1 / static_cast<double>(axis_.length)); }

  void EvenForward() {
    TransformComplex();
    V re, im;
    Single::Load(data_, 0, re, im);
    Single::Store(re, im, data_, axis_.points);
    MixMirrored(static_cast<T>(0.5));
  }

  void EvenInverse() {
    DropImaginaryPart(0);
    DropImaginaryPart(axis_.points);
    MixMirrored(inverse_scale());
    TransformComplex();
  }

  void OddForward() {
    const auto d = Single::tag();
    for (size_t k = 0; k < axis_.length; ++k) {
      Single::Store(hn::Load(d, data_ + k * lanes()), hn::Zero(d), spare_, k);
    }
    SwapBuffers();
    TransformComplex();
    DropImaginaryPart(0);
  }

  void OddInverse() {
    DropImaginaryPart(0);
    V re, im;
    for (size_t k = 1; k <= axis_.length / 2; ++k) {
      Single::Load(data_, k, re, im);
      Single::Store(re, hn::Neg(im), data_, axis_.length - k);
    }
    TransformComplex();
    for (size_t k = 0; k < axis_.length; ++k) {
      Single::Load(data_, k, re, im);
      hn::Store(re, Single::tag(), data_ + k * lanes());
    }
    Normalize(axis_.length);
  }

  HWY_NOINLINE void TransformComplex() {
    if (axis_.points == 1) return;
    if (!axis_.is_padded()) return TransformPadded(inverse_);
    // Bluestein's method: between two multiplications by a chirp, the transform is a convolution.
    MultiplyBy(axis_.chirp, axis_.points);
    const size_t element = 2 * lanes();
    std::memset(data_ + axis_.points * element, 0,
                (axis_.padded - axis_.points) * element * sizeof(T));
    TransformPadded(/*inverse=*/false);
    MultiplyBy(axis_.chirp_spectrum, axis_.padded);
    TransformPadded(/*inverse=*/true);
    MultiplyBy(axis_.chirp, axis_.points);
  }

  void TransformPadded(bool inverse) {
    Layout::Transform(axis_, factors_, inverse, data_, spare_, column_buffers_);
    SwapBuffers();
  }

  HWY_NOINLINE void MultiplyBy(size_t position, size_t count) {
    const T* factors = factors_ + position;
    const size_t done = MultiplyElements<Bulk>(data_, factors, 0, count);
    MultiplyElements<Single>(data_, factors, done, count);
  }

  HWY_NOINLINE void MixMirrored(T scale) {
    const T* factors = factors_ + axis_.real_factors;
    const size_t end = axis_.points / 2 + 1;
    const size_t done = MixMirroredElements<Bulk>(data_, factors, axis_.points, scale, 0, end);
    MixMirroredElements<Single>(data_, factors, axis_.points, scale, done, end);
  }

  // Divides the first `size` real numbers of each line by its length.
  void Normalize(size_t size) {
    const Tag<T> d;
    const auto scale = hn::Set(d, inverse_scale());
    T* data = data_;
    const size_t end = size * lanes();
    size_t i = 0;
    for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) {
      hn::Store(hn::Mul(hn::Load(d, data + i), scale), d, data + i);
    }
    for (; i < end; ++i) data[i] *= hn::GetLane(scale);
  }

  void DropImaginaryPart(size_t k) {
    hn::Store(hn::Zero(Single::tag()), Single::tag(), data_ + (2 * k + 1) * lanes());
  }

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
  T* column_buffers_;
};

}  // namespace fft

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_FFT_LINES_INL_H_
