// Convolutions that go to the runtime: as an implicit GEMM, by Winograd's method, or depthwise. The
// rest, such as filters of one channel, are loops like any other op.
#ifndef HLO2CPP_COMPILER_ROUTINES_CONVOLUTIONS_H_
#define HLO2CPP_COMPILER_ROUTINES_CONVOLUTIONS_H_

#include <optional>

#include "compiler/routines/routine.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

// Whether this is a convolution that is worth it. Its types and layout may need rewriting first.
bool IsRuntimeConvolution(const Instruction& op);
// Whether it is depthwise, in the layouts of the runtime's routine for that. The routine reads its
// kernel with the taps first, in the type of the sums.
bool IsDepthwise(const Instruction& op);
// Whether each pixel of the output is made from all the features of that pixel alone.
inline bool IsPointwise(const ConvolutionDims& dims) {
  return dims.feature_groups == 1 && dims.batch_groups == 1 &&
         llvm::all_of(dims.window.dims, [](const WindowDim& dim) { return dim == WindowDim(); });
}

// Renumbers the kernel as [taps..., input features, output features], and returns the permutation
// that makes it so.
Dims PutTapsFirst(ConvolutionDims& dims);

// The dimension numbers of [batch, pixels..., features]. As a transpose, they put features first.
inline Dims FeaturesLastDims(int64_t rank) {
  Dims dims = {0, rank - 1};
  dims.append(OtherDims(rank, dims));
  return dims;
}
// The dimension numbers that the runtime can give the output: its own, or else features last.
Dims RuntimeOutputDims(const Instruction& convolution);

// As in routines.h.
Routine DescribeConvolution(const Instruction& convolution, std::optional<RoutineTile> tile);
std::optional<PackedForm> ChooseKernelPacking(const Instruction& convolution);
Routine DescribeKernelPacking(const Instruction& pack);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_CONVOLUTIONS_H_
