// fft, by the definition of the discrete Fourier transform, one dimension at a time.
#include <cmath>

#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/wide.h"

namespace hlo2cpp::eval {
namespace {

struct Signal {
  Shape shape;
  std::vector<Complex> values;
};

// The first `count` terms of the transform of `length` points along `dim`. Where the input has
// fewer points than that, it is the first half of a conjugate-symmetric sequence.
Signal Transform(const Signal& input, int64_t dim, int64_t length, int64_t count, bool inverse) {
  const Real turn = (inverse ? 2 : -2) * std::acos(Real{-1});
  const Real scale = inverse ? Real{1} / length : 1;
  std::vector<Complex> roots(length);
  for (int64_t k = 0; k < length; ++k) roots[k] = std::polar(scale, turn * k / length);

  Dims sizes = input.shape.dims().values();
  sizes[dim] = count;
  Signal output{input.shape.WithDims(sizes), std::vector<Complex>(Product(sizes))};
  const Dims strides = RowMajorStrides(input.shape.dims().values());
  const int64_t given = input.shape.dim(dim).value();
  const int64_t step = strides[dim];
  ForEachIndex(sizes, [&](Index index, int64_t i) {
    const int64_t k = index[dim];
    const int64_t start = OffsetOf(index, strides) - k * step;
    for (int64_t j = 0; j < length; ++j) {
      const Complex point = j < given ? input.values[start + j * step]
                                      : std::conj(input.values[start + (length - j) * step]);
      output.values[i] += point * roots[j * k % length];
    }
  });
  return output;
}

}  // namespace

Literal Fft(const Instruction& instruction, const Literal& operand) {
  const auto& kind = instruction.Get<FftKind>();
  const bool inverse = kind.type == FftType::kIfft || kind.type == FftType::kIrfft;
  Signal signal{operand.shape(), Widen<Complex>(operand)};
  // The last dimension goes last, since only then is each of an IRFFT's lines symmetric.
  int64_t dim = operand.shape().rank() - static_cast<int64_t>(kind.lengths.size());
  for (int64_t length : kind.lengths) {
    signal = Transform(signal, dim, length, instruction.shape.dim(dim).value(), inverse);
    ++dim;
  }
  return Narrow(instruction.shape, signal.values);
}

}  // namespace hlo2cpp::eval
