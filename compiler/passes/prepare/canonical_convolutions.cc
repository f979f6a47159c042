#include "compiler/passes/prepare/canonical_convolutions.h"

#include "compiler/passes/analysis/dimensions.h"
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
  const Dims permutation = Pick(dims.output, SortingOrder(wanted));
  const Extents sizes = Pick(op.shape.dims(), SortingOrder(permutation));
  Instruction* output =
      builder.Add(Opcode::kConvolution, Shape(accumulator, sizes), operands, dims);
  return builder.Convert(builder.Transpose(output, permutation), op.type());
}

}  // namespace hlo2cpp
