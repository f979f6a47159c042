// Steps that slide a window over an array.
#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "tests/random/generator.h"

namespace hlo2cpp::random {

using std::to_string;

namespace {

// How many times the window fits.
Extent Places(const WindowDim& window, Extent size) {
  const Extent padded = Dilated(size, window.base_dilation) + window.pad_low + window.pad_high;
  return Max(FloorDiv(padded - Dilated(window.size, window.window_dilation), window.stride) + 1, 0);
}

std::string Attribute(llvm::ArrayRef<WindowDim> window) {
  const auto field = [&](const std::string& name, auto spell) {
    std::vector<std::string> parts;
    for (const WindowDim& dim : window) parts.push_back(spell(dim));
    return " " + name + "=" + llvm::join(parts, "x");
  };
  using D = const WindowDim&;
  return "window={" + field("size", [](D d) { return Term(d.size); }) +
         field("stride", [](D d) { return to_string(d.stride); }) +
         field("pad", [](D d) { return Term(d.pad_low) + "_" + Term(d.pad_high); }) +
         field("lhs_dilate", [](D d) { return to_string(d.base_dilation); }) +
         field("rhs_dilate", [](D d) { return to_string(d.window_dilation); }) +
         field("rhs_reversal", [](D d) { return to_string(static_cast<int>(d.reversed)); }) + "}";
}

}  // namespace

// One that fits at least once along a dimension of `size`.
WindowDim Generator::AnyWindow(Extent size, int64_t taps, bool may_dilate) {
  WindowDim window;
  window.size = taps;
  window.stride = Any<int64_t>({1, 1, 1, 2, 2, 3});
  window.base_dilation = may_dilate && Below(5) == 0 ? 2 : 1;
  window.window_dilation = may_dilate && Below(5) == 0 ? 2 : 1;
  const int64_t span = (taps - 1) * window.window_dilation + 1;
  window.pad_low = Below(span);
  window.pad_high = Max(Below(span), span - size.min() - window.pad_low);
  if (may_dilate && size.min() > span && Below(8) == 0) window.pad_low = -1;
  if (!size.is_static() && Below(4) == 0) window.pad_low += Mod(size, 2);  // As SAME padding does.
  return window;
}

Array Generator::ReduceWindow(const Array& x) {
  Extents dims = x.shape.dims();
  std::vector<WindowDim> window(dims.size());
  const int64_t dim = Below(x.shape.rank());
  if (dims[dim].max() < 140 && Below(2) == 0) {  // A scan, from either end.
    window[dim].size = dims[dim];
    (Below(2) == 0 ? window[dim].pad_low : window[dim].pad_high) = dims[dim] - 1;
  } else {
    window[dim] = AnyWindow(dims[dim], Any<int64_t>({2, 3, 11}), /*may_dilate=*/true);
    const int64_t other = Below(x.shape.rank());
    if (other != dim) window[other] = AnyWindow(dims[other], 1 + Below(3), /*may_dilate=*/true);
  }
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = Places(window[i], dims[i]);
  const bool sums = Below(3) > 0;
  const std::string to_apply =
      Below(6) == 0 ? FirstNonZero(x.shape.type()) : ToApply(sums ? "add" : "maximum", x);
  return Add(x.shape.WithDims(dims), "reduce-window",
             {sums ? Summable(x) : x, Constant(x.shape.type(), 0)}, Attribute(window) + to_apply);
}

Array Generator::SelectAndScatter(const Array& x) {
  Extents dims = x.shape.dims();
  std::vector<WindowDim> window(dims.size());
  for (int i = 0; i < 2; ++i) {
    const int64_t dim = Below(x.shape.rank());
    window[dim] = AnyWindow(x.shape.dim(dim), 2 + Below(2), /*may_dilate=*/false);
    dims[dim] = Places(window[dim], x.shape.dim(dim));
  }
  const Array values = Convert(LowBits(x), Type::kF32);
  const Array sources = Summable(Like(values.shape.WithDims(dims)));
  const Array zero = Constant(Type::kF32, 0);
  const std::string select =
      AddCallee("a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = compare(a, b), direction=" +
                Any<std::string>({"GE", "LE", "GT"}));
  return Add(values.shape, "select-and-scatter", {values, sources, zero},
             Attribute(window) + ", select=" + select + ", scatter=add_f32");
}

Array Generator::Convolve(const Array& x) {
  const int64_t rank = 3 + Below(2);
  if (x.shape.rank() > rank || x.shape.element_count().max() > kMaxElements / 4) return x;
  // Where each array has its batch or outputs, its features, and its positions.
  const auto any_places = [&] {
    if (Below(2) == 0) return Shuffled(AllDims(rank));
    return rank == 3 ? Dims{0, 2, 1} : Dims{0, 3, 1, 2};
  };
  const Dims from = any_places();
  const Dims by = Shuffled(AllDims(rank));
  const Dims to = any_places();
  Extents input = x.shape.dims();
  input.insert(input.begin(), rank - x.shape.rank(), 1);
  const Extent batch = input[from[0]];
  const Extent features = input[from[1]];
  const int64_t most_groups = features.common_factor();
  const int64_t groups = Any<int64_t>({1, 1, 1, most_groups, most_groups % 2 == 0 ? 2 : 1});
  const int64_t batch_groups =
      groups == 1 && batch.max() < 20 && Below(6) == 0 ? batch.common_factor() : 1;
  const int64_t outputs =
      groups * batch_groups * (groups * batch_groups > 2 ? 1 + Below(2) : Any<int64_t>({1, 7, 18}));

  Extents kernel(rank);
  Extents output(rank);
  kernel[by[0]] = output[to[1]] = outputs;
  kernel[by[1]] = FloorDiv(features, groups);
  output[to[0]] = FloorDiv(batch, batch_groups);
  std::vector<WindowDim> window;
  const bool is_gradient = Below(6) == 0;
  for (int64_t i = 2; i < rank; ++i) {
    kernel[by[i]] = Any<int64_t>({1, 3, 3, 4});
    window.push_back(AnyWindow(input[from[i]], kernel[by[i]].value(), /*may_dilate=*/true));
    window.back().reversed = Below(6) == 0;
    if (is_gradient) {  // Of a transposed convolution's weights.
      const int64_t margin = Below(3);
      kernel[by[i]] = 2 * input[from[i]] - 1 + margin;
      window.back() = {kernel[by[i]], 1, margin, margin, /*base_dilation=*/2};
    }
    output[to[i]] = Places(window.back(), input[from[i]]);
  }
  if (std::max(Product(kernel).max(), Product(output).max()) > kMaxElements) return x;
  const auto labels = [&](const Dims& places, const char* letters) {
    std::string text(rank, ' ');
    for (int64_t i = 0; i < rank; ++i) text[places[i]] = letters[i];
    return text;
  };
  const Array inputs = Reshape(Summable(x), input);
  Array weights = Like(x.shape.WithDims(kernel));
  weights.is_small &= arguments_are_finite_;  // Padding times NaN has no one right answer.
  return Add(x.shape.WithDims(output), "convolution", {inputs, Summable(weights)},
             Attribute(window) + ", dim_labels=" + labels(from, "bf01") + "_" + labels(by, "oi01") +
                 "->" + labels(to, "bf01") + ", feature_group_count=" + to_string(groups) +
                 ", batch_group_count=" + to_string(batch_groups));
}

}  // namespace hlo2cpp::random
