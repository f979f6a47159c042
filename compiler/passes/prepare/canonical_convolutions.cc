#include "compiler/passes/prepare/canonical_convolutions.h"

#include "compiler/routines/convolutions.h"

namespace hlo2cpp {

Instruction* CanonicalizeConvolution(Builder& builder, const Instruction& op) {
  if (!IsRuntimeConvolution(op)) return nullptr;
  const ElementType accumulator = *RuntimeAccumulator(op);
  llvm::SmallVector<Instruction*, 2> operands;
  for (Instruction* operand : op.operands) {
    operands.push_back(RuntimeWidens(operand->type(), accumulator)
                           ? operand
                           : builder.Convert(operand, accumulator));
  }
  ConvolutionDims dims = op.Get<ConvolutionDims>();
  if (IsDepthwise(op))
    operands[1] = builder.Transpose(builder.Convert(operands[1], accumulator), PutTapsFirst(dims));
  const Dims wanted = dims.output;
  dims.output = RuntimeOutputDims(op);
  Extents sizes(wanted.size());
  Dims permutation(wanted.size());
  for (const auto [from, to] : llvm::zip(dims.output, wanted)) {
    sizes[from] = op.shape.dim(to);
    permutation[to] = from;
  }
  Instruction* output =
      builder.Add(Opcode::kConvolution, Shape(accumulator, sizes), operands, dims);
  return builder.Convert(builder.Transpose(output, permutation), op.type());
}

}  // namespace hlo2cpp
