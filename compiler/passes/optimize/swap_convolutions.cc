#include "compiler/passes/optimize/swap_convolutions.h"

#include <utility>

#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// Output o pairs input i with tap i * base_dilation + pad_low - o. Counted from the last output
// back, that is a dilated window over the taps.
Instruction* Swapped(Builder& b, const Instruction& op) {
  if (!op.Is(Opcode::kConvolution)) return nullptr;
  const auto& old = op.Get<ConvolutionDims>();
  if (old.feature_groups != 1 || old.batch_groups != 1) return nullptr;
  ConvolutionDims dims{old.kernel, old.input, old.output, {}};
  std::swap(dims.output[0], dims.output[1]);
  bool has_fewer_taps = false;
  for (size_t i = 0; i < old.window.dims.size(); ++i) {
    const WindowDim& window = old.window.dims[i];
    if (window.stride != 1 || window.window_dilation != 1 || window.reversed) return nullptr;
    WindowDim& swapped = dims.window.dims.emplace_back();
    swapped.size = op.operand(0)->shape.dim(old.input[i + 2]);
    swapped.window_dilation = window.base_dilation;
    const Extent last_output = op.shape.dim(old.output[i + 2]) - 1;
    swapped.pad_low = last_output - window.pad_low;
    swapped.pad_high = last_output - window.pad_high;
    // Padding would make NaN of an infinite input that no tap had met.
    if (swapped.pad_low.max() > 0 || swapped.pad_high.max() > 0) return nullptr;
    if (swapped.size.min() < 1 || last_output.min() < 0) return nullptr;
    has_fewer_taps |= swapped.size.max() < window.size.max();
  }
  if (!has_fewer_taps) return nullptr;
  Instruction* backwards =
      b.Add(Opcode::kConvolution, op.shape, {op.operand(1), op.operand(0)}, dims);
  return b.Add(Opcode::kReverse, op.shape, {backwards},
               Dimensions{Dims(old.output.begin() + 2, old.output.end())});
}

}  // namespace

bool SwapConvolutionOperands(Module& module) { return Rewrite(module, Swapped); }

}  // namespace hlo2cpp
