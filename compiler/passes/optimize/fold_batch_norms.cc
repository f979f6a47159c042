#include "compiler/passes/optimize/fold_batch_norms.h"

#include <optional>
#include <utility>

#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/views.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::DenseSet<const Instruction*>;

// A convolution, and the ops that follow it, each of which has a constant for every feature.
struct Layer {
  const Instruction* convolution = nullptr;
  llvm::SmallVector<std::pair<Opcode, Instruction*>, 4> steps = {};
};

// Scaled, a narrow kernel would no longer be narrow, and a shared one would be kept twice.
bool CanScaleKernel(const Instruction& op, const Instructions& constants, const UseCounts& uses) {
  if (!op.Is(Opcode::kConvolution) || RuntimeAccumulator(op) != op.type() || !IsFloat(op.type()))
    return false;
  const Instruction& kernel = *op.operand(1);
  return constants.contains(&kernel) && uses.lookup(&kernel) == 1 &&
         ViewOf(kernel, op.type(), /*batch_rank=*/0).type() == op.type();
}

// The layer with one more step, if `op` is one. Its operand `input` is the layer's result.
std::optional<Layer> Extended(Layer layer, const Instruction& op, size_t input,
                              const Instructions& constants) {
  const bool commutes = op.Is(Opcode::kAdd) || op.Is(Opcode::kMultiply);
  if (!commutes && !(input == 0 && (op.Is(Opcode::kSubtract) || op.Is(Opcode::kDivide))))
    return std::nullopt;
  const Instruction& other = *op.operand(1 - input);
  if (!other.Is(Opcode::kBroadcast) || !constants.contains(other.operand(0)) ||
      other.dimensions() != Dims{layer.convolution->Get<ConvolutionDims>().output[1]})
    return std::nullopt;
  layer.steps.emplace_back(op.opcode, other.operand(0));
  return layer;
}

Instruction* Fold(Builder& builder, const Layer& layer) {
  const Instruction& convolution = *layer.convolution;
  const auto& dims = convolution.Get<ConvolutionDims>();
  const Expr any(builder, layer.steps[0].second);
  Expr scale = any.Splat(1), offset = any.Splat(-0.0);
  bool has_offset = false;
  for (const auto& [opcode, constant] : layer.steps) {
    const bool adds = opcode == Opcode::kAdd || opcode == Opcode::kSubtract;
    has_offset |= adds;
    if (has_offset) offset = Apply(opcode, offset, Expr(builder, constant));
    if (!adds) scale = Apply(opcode, scale, Expr(builder, constant));
  }
  Instruction* kernel = convolution.operand(1);
  kernel = builder.Elementwise(
      Opcode::kMultiply,
      {kernel, builder.Broadcast(scale.get(), kernel->shape.dims(), {dims.kernel[0]})});
  kernel->origin = convolution.operand(1)->origin;
  Instruction* result = builder.Clone(convolution, {convolution.operand(0), kernel});
  if (!has_offset) return result;
  return builder.Elementwise(
      Opcode::kAdd,
      {result, builder.Broadcast(offset.get(), result->shape.dims(), {dims.output[1]})});
}

bool IsScaled(const Layer& layer) {
  return llvm::any_of(llvm::make_first_range(layer.steps), [](Opcode opcode) {
    return opcode == Opcode::kMultiply || opcode == Opcode::kDivide;
  });
}

}  // namespace

bool FoldBatchNorms(Module& module) {
  const Instructions constants = FindConstantValues(module);
  const UseCounts uses = CountUses(module);
  llvm::DenseMap<const Instruction*, Layer> layers;  // By their last ops.
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (CanScaleKernel(*op, constants, uses)) layers[op.get()] = {op.get()};
      for (size_t i = 0; i < op->operands.size(); ++i) {
        const auto before = layers.find(op->operand(i));
        if (before == layers.end() || uses.lookup(op->operand(i)) != 1) continue;
        std::optional<Layer> layer = Extended(before->second, *op, i, constants);
        if (!layer) continue;
        layers.erase(before);
        layers[op.get()] = std::move(*layer);
      }
    }
  }
  return Rewrite(module, [&](Builder& builder, Instruction& op) {
    const auto layer = layers.find(&op);
    return layer != layers.end() && IsScaled(layer->second) ? Fold(builder, layer->second)
                                                            : nullptr;
  });
}

}  // namespace hlo2cpp
