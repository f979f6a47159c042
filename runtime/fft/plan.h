// How a Fourier transform is split up, and the memory that it needs. The compiler and the generated
// code both work this out, so it depends on the shape alone and not on the target.
#ifndef HLO2CPP_RUNTIME_FFT_PLAN_H_
#define HLO2CPP_RUNTIME_FFT_PLAN_H_

#include <cstddef>
#include <cstdint>

#include "runtime/arithmetic.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

struct FftShape {
  bool real;  // The last dimension has n real numbers on one side, n/2 + 1 complex on the other.
  bool inverse;
  size_t batch;       // Zero for an empty array.
  size_t lengths[3];  // All positive. A transform of lower rank starts with ones.
};

namespace fft_plan {

inline constexpr size_t kVectorBytes = 64;  // At most.
inline constexpr size_t kMaxRadix = 61;     // A length with a larger prime factor is padded.

// What the factors of a transform of T are worked out in. A microcontroller may have no double.
#ifdef HLO2CPP_FREESTANDING
template <typename T>
using Precise = T;
#else
template <typename T>
using Precise = double;
#endif

// A transform that is done by butterflies alone.
struct Radices {
  size_t length = 0;
  size_t roots = 0;  // Where the table holds exp(-2 pi i k / length).
  size_t count = 0;
  uint8_t radix[40] = {};  // The last is applied first. Any other is odd, or 8.
};

// Complex factors in the table. Both positions are counted in real numbers.
struct Planes {
  size_t re = 0;
  size_t im = 0;
};

// The transforms along one dimension of an [outer, length, inner] array. Each is called a line.
struct Axis {
  size_t outer = 0;  // In a plan, for one transform of the batch.
  size_t length = 0;
  size_t inner = 0;
  bool real = false;
  size_t points = 0;  // Of the complex transform: half the length, if that is real and even.
  size_t padded = 0;  // `points`, or the length of Bluestein's convolution.

  // A vector's lanes are different lines, unless those are too few or too long. Then each line is
  // folded into a matrix, and the lanes are its columns.
  bool folded = false;
  Radices first;   // All of `padded`, or the height of the matrix.
  Radices second;  // The width of the matrix. Neither is less than a vector.

  Planes fold_factors;
  Planes real_factors;
  Planes chirp;
  Planes chirp_spectrum;

  // Real numbers in each of a worker's two buffers for lines, and in its one for columns.
  size_t buffer_size = 0;
  size_t column_buffer_size = 0;

  bool is_halved() const { return points != length; }
  // What `real_factors` are multiplied by.
  template <typename T>
  T real_scale(bool inverse) const {
    return 1 / static_cast<T>(inverse ? length : 2);
  }
  bool is_padded() const { return padded != points; }
};

// The table holds the plan, then complex factors, then room to work them out in.
struct alignas(kVectorBytes) Plan {
  Axis axes[3];  // In the order in which they are transformed.
  size_t axis_count = 0;
  size_t workspace_offset = 0;
  size_t table_bytes = 0;
  ScratchBytes scratch;
};

inline bool HasOnlySmallFactors(size_t length) {
  for (size_t factor = 2; factor <= kMaxRadix; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

// The first from `least` on that is a power of two, or three or five times one.
inline size_t QuickLength(size_t least) {
  for (size_t unit = 1;; unit *= 2) {
    for (size_t multiple = 4; multiple <= 6; ++multiple) {
      if (multiple * unit >= least) return multiple * unit;
    }
  }
}

// The greatest divisor that is at most the square root.
inline size_t MiddleDivisor(size_t length) {
  size_t middle = 1;
  for (size_t divisor = 2; divisor * divisor <= length; ++divisor) {
    if (length % divisor == 0) middle = divisor;
  }
  return middle;
}

class Planner {
 public:
  Planner(const FftShape& shape, size_t real_bytes)
      : batch_(shape.batch), real_bytes_(real_bytes), lanes_(kVectorBytes / real_bytes) {
    const size_t* lengths = shape.lengths;
    const size_t width = shape.real ? lengths[2] / 2 + 1 : lengths[2];
    const size_t rows = lengths[0] * lengths[1];
    const bool ends_real = shape.real && shape.inverse;
    if (!ends_real) AddAxis(rows, lengths[2], 1, shape.real);
    if (lengths[1] > 1) AddAxis(lengths[0], lengths[1], width, false);
    if (lengths[0] > 1) AddAxis(1, lengths[0], lengths[1] * width, false);
    if (ends_real) AddAxis(rows, lengths[2], 1, true);
    // The real result is too small to hold the spectrum between two axes.
    if (ends_real && plan_.axis_count > 1)
      plan_.scratch.shared = 2 * batch_ * rows * width * real_bytes;

    plan_.workspace_offset = sizeof(Plan) + factor_size_ * real_bytes;
    plan_.table_bytes = plan_.workspace_offset + workspace_bytes_;
  }

  const Plan& plan() const { return plan_; }

 private:
  size_t Reserve(size_t size) {
    const size_t position = factor_size_;
    factor_size_ += RoundUp(size, lanes_);
    return position;
  }

  Planes ReservePlanes(size_t count) { return {Reserve(count), Reserve(count)}; }

  Radices Factorize(size_t length) {
    Radices radices{length, Reserve(2 * length)};
    const auto take = [&](size_t radix) {
      radices.radix[radices.count++] = static_cast<uint8_t>(radix);
      length /= radix;
    };
    for (size_t radix = 3; radix <= kMaxRadix; radix += 2) {
      while (length % radix == 0) take(radix);
    }
    while (length > 32) take(8);
    if (length > 1) take(length);
    return radices;
  }

  bool ShouldFold(const Axis& axis) const {
    if (MiddleDivisor(axis.padded) < lanes_) return false;
    // A column would have to be copied out an element at a time.
    if (axis.inner > 1) return axis.inner < lanes_ / 4 || axis.padded > 16384;
    // From this length on, a tile is far larger than the first-level cache.
    return batch_ * axis.outer < lanes_ / 2 || axis.padded >= 512;
  }

  void AddAxis(size_t outer, size_t length, size_t inner, bool real) {
    Axis& axis = plan_.axes[plan_.axis_count++];
    axis.outer = outer;
    axis.length = length;
    axis.inner = inner;
    axis.real = real;
    axis.points = axis.padded = real && length % 2 == 0 ? length / 2 : length;
    if (axis.is_halved()) axis.real_factors = ReservePlanes(axis.points / 2 + 1);
    if (!HasOnlySmallFactors(axis.points)) {
      axis.padded = QuickLength(2 * axis.points - 1);
      axis.chirp = ReservePlanes(axis.points);
      axis.chirp_spectrum = ReservePlanes(axis.padded);
      workspace_bytes_ = Max(workspace_bytes_, 2 * axis.padded * sizeof(double));
    }

    axis.folded = ShouldFold(axis);
    if (axis.folded) {
      axis.second = Factorize(MiddleDivisor(axis.padded));
      axis.first = Factorize(axis.padded / axis.second.length);
      axis.fold_factors = ReservePlanes(axis.padded);
      axis.buffer_size = 2 * RoundUp(axis.padded + 1, lanes_);
      axis.column_buffer_size = 2 * axis.first.length * lanes_;
    } else {
      axis.first = Factorize(axis.padded);
      axis.buffer_size = 2 * (axis.padded + 1) * lanes_;
    }
    const size_t buffer_bytes = (2 * axis.buffer_size + axis.column_buffer_size) * real_bytes_;
    plan_.scratch.per_worker = Max(plan_.scratch.per_worker, buffer_bytes);
  }

  size_t batch_;
  size_t real_bytes_;
  size_t lanes_;
  size_t factor_size_ = 0;
  size_t workspace_bytes_ = 0;
  Plan plan_;
};

}  // namespace fft_plan

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_FFT_PLAN_H_
