#include "compiler/passes/optimize/convolution_taps.h"

#include "compiler/cost/cost_model.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

Instruction* OnTapsOnly(Builder& b, const Instruction& op) {
  if (!op.Is(Opcode::kConvolution)) return nullptr;
  ConvolutionDims dims = op.Get<ConvolutionDims>();
  Instruction* input = op.operand(0);
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    WindowDim& window = dims.window.dims[i];
    const Extent reach = (op.shape.dim(dims.output[i + 2]) - 1) * window.stride + 1;  // Of a tap.
    const int64_t taps = window.size.AsNumber().value_or(0);
    if (reach.min() < 1 || window.window_dilation < 2 * reach.max() || taps < 2 ||
        taps > kMaxStreams || window.base_dilation != 1 || window.pad_low != 0 ||
        window.pad_high != 0)
      continue;
    llvm::SmallVector<Instruction*> parts;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t start = tap * window.window_dilation;
      // A dilation is a number, so the parts lie as far apart as they need to at any sizes.
      const Extent length = tap + 1 < taps ? reach.max() : reach;
      parts.push_back(b.SliceDim(input, dims.input[i + 2], start, start + length));
    }
    input = b.Concatenate(parts, dims.input[i + 2]);
    window.window_dilation = reach.max();
  }
  if (input == op.operand(0)) return nullptr;
  return b.Add(Opcode::kConvolution, op.shape, {input, op.operand(1)}, dims);
}

}  // namespace

bool SkipBetweenTaps(Module& module) { return Rewrite(module, OnTapsOnly); }

}  // namespace hlo2cpp
