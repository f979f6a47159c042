// How a Fourier transform is split up, and the memory that it needs. The compiler and the generated
// code both work this out, so it depends on the shape alone and not on the target.
#ifndef HLO2CPP_RUNTIME_FFT_PLAN_H_
#define HLO2CPP_RUNTIME_FFT_PLAN_H_

#include <cstddef>
#include <cstdint>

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
inline constexpr size_t kMaxRadix = 31;     // A length with a larger prime factor is padded.

// A transform that is done by butterflies alone.
struct Radices {
  size_t length = 0;
  size_t roots = 0;  // Where the table holds exp(-2 pi i k / length).
  size_t count = 0;
  uint8_t radix[40] = {};  // The last is applied first.
};

// The transforms along one dimension of an [outer, length, inner] array. Each is called a line.
struct Axis {
  size_t outer = 0;
  size_t length = 0;
  size_t inner = 0;
  bool real = false;
  size_t points = 0;  // Of the complex transform: half the length, if that is real and even.
  size_t padded = 0;  // `points`, or the length of Bluestein's convolution.

  // A vector's lanes are different lines, unless those are too few or too long. Then each line is
  // folded into a matrix, and the lanes are its columns.
  bool folded = false;
  Radices first;   // All of `padded`, or the height of the matrix.
  Radices second;  // The width of the matrix.

  // Positions in the table, counted in real numbers.
  size_t fold_factors = 0;
  size_t real_factors = 0;
  size_t chirp = 0;
  size_t chirp_spectrum = 0;

  // Real numbers in each of a worker's two buffers for lines, and of its two for columns.
  size_t buffer_size = 0;
  size_t column_buffer_size = 0;

  bool is_halved() const { return points != length; }
  bool is_padded() const { return padded != points; }
};

// The table holds the plan, then complex factors, then room to work them out in.
struct Plan {
  Axis axes[3];  // In the order in which they are transformed.
  size_t axis_count = 0;
  size_t workspace_offset = 0;
  size_t table_bytes = 0;
  ScratchBytes scratch;
};

inline size_t RoundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

inline bool HasOnlySmallFactors(size_t length) {
  for (size_t factor = 2; factor <= kMaxRadix; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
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
      : real_bytes_(real_bytes), lanes_(kVectorBytes / real_bytes) {
    const size_t* lengths = shape.lengths;
    const size_t width = shape.real ? lengths[2] / 2 + 1 : lengths[2];
    const size_t rows = shape.batch * lengths[0] * lengths[1];
    const bool ends_real = shape.real && shape.inverse;
    if (!ends_real) AddAxis(rows, lengths[2], 1, shape.real);
    if (lengths[1] > 1) AddAxis(shape.batch * lengths[0], lengths[1], width, false);
    if (lengths[0] > 1) AddAxis(shape.batch, lengths[0], lengths[1] * width, false);
    if (ends_real) AddAxis(rows, lengths[2], 1, true);
    // The real result is too small to hold the spectrum between two axes.
    if (ends_real && plan_.axis_count > 1) plan_.scratch.shared = 2 * rows * width * real_bytes;

    Reserve(lanes_);  // The last vector of factors may reach past its end.
    plan_.workspace_offset = sizeof(Plan) + factor_size_ * real_bytes;
    plan_.table_bytes = plan_.workspace_offset + workspace_bytes_;
  }

  const Plan& plan() const { return plan_; }

 private:
  size_t Reserve(size_t complex_numbers) {
    const size_t position = factor_size_;
    factor_size_ += 2 * complex_numbers;
    return position;
  }

  Radices Factorize(size_t length) {
    Radices radices{length, Reserve(length)};
    const auto take = [&](size_t radix) {
      radices.radix[radices.count++] = static_cast<uint8_t>(radix);
      length /= radix;
    };
    size_t twos = 0;
    while ((length >> twos) % 2 == 0) ++twos;
    if (twos == 1) take(2);
    for (; twos > 1 && twos % 3 != 0; twos -= 2) take(4);
    for (size_t radix = 3; radix <= kMaxRadix; radix += 2) {
      while (length % radix == 0) take(radix);
    }
    while (length > 1) take(8);
    return radices;
  }

  bool ShouldFold(const Axis& axis) const {
    if (axis.padded < 64) return false;
    // Folding copies a line out, which is slow unless it is contiguous.
    if (axis.inner > 1) return axis.inner < lanes_ / 4 || axis.padded > 16384;
    return axis.outer < lanes_ / 2 || axis.padded > 2048;
  }

  void AddAxis(size_t outer, size_t length, size_t inner, bool real) {
    Axis& axis = plan_.axes[plan_.axis_count++];
    axis.outer = outer;
    axis.length = length;
    axis.inner = inner;
    axis.real = real;
    axis.points = axis.padded = real && length % 2 == 0 ? length / 2 : length;
    if (axis.is_halved()) axis.real_factors = Reserve(axis.points / 2 + 1);
    if (!HasOnlySmallFactors(axis.points)) {
      for (axis.padded = 1; axis.padded < 2 * axis.points - 1;) axis.padded *= 2;
      axis.chirp = Reserve(axis.points);
      axis.chirp_spectrum = Reserve(axis.padded);
      Raise(workspace_bytes_, 2 * axis.padded * sizeof(double));
    }

    axis.folded = ShouldFold(axis);
    if (axis.folded) {
      axis.second = Factorize(MiddleDivisor(axis.padded));
      axis.first = Factorize(axis.padded / axis.second.length);
      axis.fold_factors = Reserve(axis.padded);
      axis.buffer_size = RoundUp(2 * (axis.padded + 1), lanes_);
      axis.column_buffer_size = 2 * axis.first.length * lanes_;
    } else {
      axis.first = Factorize(axis.padded);
      axis.buffer_size = 2 * (axis.padded + 1) * lanes_;
    }
    Raise(plan_.scratch.per_worker, 2 * (axis.buffer_size + axis.column_buffer_size) * real_bytes_);
  }

  static void Raise(size_t& size, size_t least) { size = size < least ? least : size; }

  size_t real_bytes_;
  size_t lanes_;
  size_t factor_size_ = 0;
  size_t workspace_bytes_ = 0;
  Plan plan_;
};

}  // namespace fft_plan

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_FFT_PLAN_H_
