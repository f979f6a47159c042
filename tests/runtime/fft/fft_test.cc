// Compares the Fourier transform with its definition, summed in long double, on every target.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "runtime/fft/table.h"
#include "tests/runtime/backwards_pool.h"
#include "tests/runtime/fft/targets.h"

namespace hlo2cpp::runtime {
namespace {

using Wide = long double;
using Values = std::vector<std::complex<Wide>>;

// Transforms the middle dimension of an [any, length, inner] array.
Values PlainDft(const Values& in, size_t length, size_t inner, bool inverse) {
  Values roots(length);
  for (size_t k = 0; k < length; ++k) {
    const Wide angle = 2 * acosl(-1) * k / length;
    roots[k] = inverse ? std::polar<Wide>(1.0L / length, angle) : std::polar<Wide>(1, -angle);
  }
  Values out(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    const size_t j = i / inner % length;
    if (in[i] == Wide{0}) continue;
    for (size_t k = 0; k < length; ++k)
      out[i - j * inner + k * inner] += in[i] * roots[j * k % length];
  }
  return out;
}

// Cuts each row short, or extends it by the symmetry of a real signal's spectrum.
Values ResizeRows(const Values& in, size_t from, size_t to) {
  Values out;
  for (size_t row = 0; row < in.size(); row += from) {
    for (size_t k = 0; k < to; ++k)
      out.push_back(k < from ? in[row + k] : std::conj(in[row + to - k]));
  }
  return out;
}

size_t SpectrumWidth(const FftShape& shape) {
  return shape.real ? shape.lengths[2] / 2 + 1 : shape.lengths[2];
}

Values Expected(const FftShape& shape, Values values) {
  const size_t length = shape.lengths[2];
  const size_t width = SpectrumWidth(shape);
  if (!shape.inverse) values = ResizeRows(PlainDft(values, length, 1, false), length, width);
  values = PlainDft(values, shape.lengths[1], width, shape.inverse);
  values = PlainDft(values, shape.lengths[0], shape.lengths[1] * width, shape.inverse);
  if (shape.inverse) values = PlainDft(ResizeRows(values, width, length), length, 1, true);
  return values;
}

// Exact as floats. Long lines are mostly zeros, which PlainDft skips.
Values RandomOperand(const FftShape& shape) {
  const size_t width = shape.inverse ? SpectrumWidth(shape) : shape.lengths[2];
  Values values(shape.batch * shape.lengths[0] * shape.lengths[1] * width);
  const size_t longest = *std::max_element(shape.lengths, shape.lengths + 3);
  const size_t sparsity = 1 + values.size() * longest / 500000;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> part(-1, 1);
  for (auto& value : values) {
    if (random() % sparsity == 0)
      value = {part(random), shape.real && !shape.inverse ? 0 : part(random)};
  }
  return values;
}

template <typename T>
std::vector<T> Flatten(const Values& values, bool real) {
  std::vector<T> parts;
  for (const auto& value : values) {
    parts.push_back(static_cast<T>(value.real()));
    if (!real) parts.push_back(static_cast<T>(value.imag()));
  }
  return parts;
}

// Aligned memory that is full of NaNs, and checks that the bytes round it stay so.
class Block {
 public:
  explicit Block(size_t size) : size_(size), bytes_(size + 3 * kMargin, kJunk) {}
  ~Block() {
    const auto is_junk = [](std::byte byte) { return byte == kJunk; };
    EXPECT_TRUE(std::all_of(data() - kMargin, data(), is_junk));
    EXPECT_TRUE(std::all_of(data() + size_, data() + size_ + kMargin, is_junk));
  }
  std::byte* data() {
    return &bytes_[2 * kMargin - reinterpret_cast<uintptr_t>(bytes_.data()) % kMargin];
  }

 private:
  static constexpr size_t kMargin = 256;
  static constexpr std::byte kJunk{0xFF};
  size_t size_;
  std::vector<std::byte> bytes_;
};

template <typename T>
void ExpectMatches(const FftShape& shape, const Values& operand, const Values& expected) {
  static const std::vector<FftTarget> kTargets = FftTargets();
  const std::vector<T> in = Flatten<T>(operand, shape.real && !shape.inverse);
  const std::vector<Wide> want = Flatten<Wide>(expected, shape.real && shape.inverse);
  const fft_plan::Plan plan = fft_plan::Planner(shape, sizeof(T)).plan();
  Block table(plan.table_bytes);
  auto* table_bytes = reinterpret_cast<uint8_t*>(table.data());
  FillFftTable<T>(Workers(RunBackwards, nullptr, 1, nullptr, 0), shape, table_bytes, nullptr);

  for (const FftTarget& target : kTargets) {
    const auto run = [&](size_t workers, size_t misalignment) {
      Block shared(plan.scratch.shared);
      Block scratch(workers * plan.scratch.per_worker);
      Block result((misalignment + want.size()) * sizeof(T));
      T* out = reinterpret_cast<T*>(result.data()) + misalignment;
      const auto fft = sizeof(T) == sizeof(float) ? target.for_float : target.for_double;
      fft(Workers(RunBackwards, nullptr, workers, scratch.data(), plan.scratch.per_worker), shape,
          in.data(), table_bytes, out, shared.data());
      return std::vector<T>(out, out + want.size());
    };
    const std::vector<T> got = run(1, 0);
    Wide error = 0;
    Wide norm = 0;
    for (size_t i = 0; i < want.size(); ++i) {
      error += (got[i] - want[i]) * (got[i] - want[i]);
      norm += want[i] * want[i];
    }
    EXPECT_LE(std::sqrt(error), 4 * std::numeric_limits<T>::epsilon() * std::sqrt(norm))
        << target.name;
    EXPECT_TRUE(got == run(2, 1)) << target.name << " depends on workers or alignment";
  }
}

void ExpectEveryKindMatches(size_t batch, size_t depth, size_t height, size_t width) {
  for (const bool real : {false, true}) {
    for (const bool inverse : {false, true}) {
      SCOPED_TRACE(testing::Message()
                   << "real " << real << ", inverse " << inverse << ", [" << batch << "," << depth
                   << "," << height << "," << width << "]");
      const FftShape shape = {real, inverse, batch, {depth, height, width}};
      const Values operand = RandomOperand(shape);
      const Values expected = Expected(shape, operand);
      ExpectMatches<float>(shape, operand, expected);
      ExpectMatches<double>(shape, operand, expected);
    }
  }
}

TEST(Fft, EveryShortLengthIsRight) {
  for (size_t length = 1; length <= 80; ++length) ExpectEveryKindMatches(19, 1, 1, length);
}

TEST(Fft, BatchesOfLongerLinesAreRight) {
  for (const size_t length : {128, 243, 256, 400, 422, 1001, 1024})
    ExpectEveryKindMatches(35, 1, 1, length);
}

TEST(Fft, SingleLinesAreRight) {
  for (const size_t length :
       {5, 61, 64, 67, 89, 127, 134, 375, 512, 641, 961, 1000, 4096, 10007, 16384, 30030}) {
    ExpectEveryKindMatches(1, 1, 1, length);
  }
}

TEST(Fft, BatchesOfLinesTooLongForATileAreRight) { ExpectEveryKindMatches(9, 1, 1, 4500); }

TEST(Fft, TwoDimensionsAreRight) {
  ExpectEveryKindMatches(3, 1, 12, 35);
  ExpectEveryKindMatches(2, 1, 71, 64);
  ExpectEveryKindMatches(2, 1, 340, 3);
  ExpectEveryKindMatches(2, 1, 67, 1);
}

TEST(Fft, ThreeDimensionsAreRight) {
  ExpectEveryKindMatches(2, 5, 6, 7);
  ExpectEveryKindMatches(1, 41, 3, 18);
  ExpectEveryKindMatches(1, 73, 3, 6);
  ExpectEveryKindMatches(3, 4, 1, 2);
}

TEST(Fft, AnEmptyBatchWritesNothing) { ExpectEveryKindMatches(0, 1, 3, 8); }

}  // namespace
}  // namespace hlo2cpp::runtime
