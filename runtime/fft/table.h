// The constant factors of a Fourier transform, worked out once.
#ifndef HLO2CPP_RUNTIME_FFT_TABLE_H_
#define HLO2CPP_RUNTIME_FFT_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "runtime/fft/plan.h"
#include "runtime/system/compiler.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

namespace fft_plan {

template <typename R>
struct Complex {
  R re;
  R im;
};

inline Complex<float> AtAngle(float x) { return {HLO2CPP_LIBC(cosf)(x), HLO2CPP_LIBC(sinf)(x)}; }
inline Complex<double> AtAngle(double x) { return {HLO2CPP_LIBC(cos)(x), HLO2CPP_LIBC(sin)(x)}; }

// exp(-2 pi i k / n). Whole quarter turns are taken out first, and so are exact.
template <typename R>
Complex<R> Root(size_t k, size_t n) {
  const size_t quarters = (8 * k + n) / (2 * n);
  const auto rest = static_cast<R>(static_cast<ptrdiff_t>(4 * k - quarters * n));
  const auto [cos, sin] = AtAngle(static_cast<R>(1.5707963267948966) * (rest / static_cast<R>(n)));
  const Complex<R> turned[] = {{cos, -sin}, {-sin, -cos}, {-cos, sin}, {sin, cos}};
  return turned[quarters % 4];
}

template <typename R, typename T>
void Put(Complex<R> value, decltype(value.re) scale, bool conjugate, T* factors, Planes planes,
         size_t k) {
  factors[planes.re + k] = static_cast<T>(value.re * scale);
  factors[planes.im + k] = static_cast<T>(value.im * (conjugate ? -scale : scale));
}

// Splits a transform, in place, into `parts` shorter ones, where `parts` is a power of two. Part p
// has every frequency that is p, with its bits reversed, modulo `parts`.
template <typename R>
void SplitTransform(Complex<R>* values, size_t length, size_t parts) {
  for (size_t half = length / 2; half >= length / parts; half /= 2) {
    for (size_t k = 0; k < half; ++k) {
      const Complex<R> root = Root<R>(k, 2 * half);
      for (size_t i = k; i < length; i += 2 * half) {
        const Complex<R> a = values[i];
        const Complex<R> b = values[i + half];
        const Complex<R> c = {a.re - b.re, a.im - b.im};
        values[i] = {a.re + b.re, a.im + b.im};
        values[i + half] = {c.re * root.re - c.im * root.im, c.re * root.im + c.im * root.re};
      }
    }
  }
}

inline size_t ReverseBits(size_t index, size_t length) {
  size_t reversed = 0;
  for (; length > 1; length /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
}

// One frequency of a short transform.
template <typename R>
Complex<R> Frequency(const Complex<R>* values, size_t length, size_t k) {
  Complex<R> sum = {0, 0};
  for (size_t i = 0; i < length; ++i) {
    const Complex<R> root = Root<R>(i * k % length, length);
    sum.re += values[i].re * root.re - values[i].im * root.im;
    sum.im += values[i].re * root.im + values[i].im * root.re;
  }
  return sum;
}

// The chirp is exp(-pi i k^2 / points). The convolution is with its conjugate, whose spectrum also
// takes the scale of the transform back. Both are conjugated for an inverse.
template <typename T>
void FillChirp(const Axis& axis, bool inverse, T* factors, Complex<Precise<T>>* workspace) {
  const size_t period = 2 * axis.points;
  for (size_t k = 0; k < axis.padded; ++k) workspace[k] = {0, 0};
  for (size_t k = 0, square = 0; k < axis.points; square = (square + 2 * k + 1) % period, ++k) {
    const auto chirp = Root<Precise<T>>(square, period);
    Put(chirp, 1, inverse, factors, axis.chirp, k);
    workspace[k] = workspace[(axis.padded - k) % axis.padded] = {chirp.re, -chirp.im};
  }
  const size_t parts = axis.padded & (0 - axis.padded), odd = axis.padded / parts;
  SplitTransform(workspace, axis.padded, parts);
  for (size_t k = 0; k < axis.padded; ++k) {
    Put(Frequency(workspace + ReverseBits(k % parts, parts) * odd, odd, k / parts),
        1 / static_cast<Precise<T>>(axis.padded), inverse, factors, axis.chirp_spectrum, k);
  }
}

template <typename T>
void FillRoots(const Radices& radices, T* factors) {
  for (size_t k = 0; k < radices.length; ++k) {
    Put(Root<Precise<T>>(k, radices.length), 1, false, factors, {radices.roots, radices.roots + 1},
        2 * k);
  }
}

template <typename T>
void FillAxis(const Axis& axis, bool inverse, T* factors, Complex<Precise<T>>* workspace) {
  FillRoots(axis.first, factors);
  if (axis.folded) {
    FillRoots(axis.second, factors);
    const size_t width = axis.second.length;
    for (size_t k = 0; k < axis.padded; ++k) {
      Put(Root<Precise<T>>((k / width) * (k % width), axis.padded), 1, false, factors,
          axis.fold_factors, k);
    }
  }
  if (axis.is_halved()) {
    for (size_t k = 0; k <= axis.points / 2; ++k) {
      const auto root = Root<Precise<T>>(k, axis.length);
      Put<Precise<T>>({root.im, -root.re}, axis.real_scale<Precise<T>>(inverse), inverse, factors,
                      axis.real_factors,
                      k);  // Times -i.
    }
  }
  if (axis.is_padded()) FillChirp(axis, inverse, factors, workspace);
}

}  // namespace fft_plan

// `table` has the plan's `table_bytes`, and is aligned for a double.
template <typename T>
void FillFftTable(const Workers& /*workers*/, const FftShape& shape, uint8_t* table,
                  std::byte* /*shared_scratch*/) {
  const fft_plan::Plan plan = fft_plan::Planner(shape, sizeof(T)).plan();
  std::memset(table, 0, plan.workspace_offset);
  std::memcpy(table, &plan, sizeof(plan));
  for (size_t i = 0; i < plan.axis_count; ++i) {
    fft_plan::FillAxis(
        plan.axes[i], shape.inverse, reinterpret_cast<T*>(table + sizeof(plan)),
        reinterpret_cast<fft_plan::Complex<fft_plan::Precise<T>>*>(table + plan.workspace_offset));
  }
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_FFT_TABLE_H_
