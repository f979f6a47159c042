#include "compiler/passes/optimize/pointwise_convolutions.h"

#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/convolutions.h"

namespace hlo2cpp {

bool PointwiseConvolutionsToDots(Module& module) {
  return Rewrite(module, [](Builder& builder, Instruction& op) -> Instruction* {
    if (!IsRuntimeConvolution(op)) return nullptr;
    const auto& dims = op.Get<ConvolutionDims>();
    const int64_t rank = op.shape.rank();
    if (rank < 3 || !IsPointwise(dims) || dims.output != FeaturesLastDims(rank)) return nullptr;
    Instruction* kernel = builder.Transpose(op.operand(1), dims.kernel);
    kernel = builder.Reshape(kernel, {kernel->shape.dim(0), kernel->shape.dim(1)});
    Instruction* pixels =
        builder.Transpose(op.operand(0), Pick(dims.input, SortingOrder(dims.output)));
    return builder.Add(Opcode::kDot, op.shape, {pixels, kernel}, DotDims{{}, {rank - 1}, {}, {1}});
  });
}

}  // namespace hlo2cpp
