#include "compiler/routines/convolutions.h"

#include <algorithm>

#include "compiler/cost/cost_model.h"
#include "compiler/index/index_maps.h"
#include "compiler/routines/runtime_shapes.h"
#include "runtime/conv/plan.h"

namespace hlo2cpp {
namespace {

using runtime::ConvLayout;

Dims OutputDims(int64_t rank, int64_t feature_dim) {
  Dims dims = {0, feature_dim};
  dims.append(OtherDims(rank, dims));
  return dims;
}

Dims SpatialSizes(const Instruction& convolution) {
  return Pick(convolution.shape.dims(),
              llvm::ArrayRef<int64_t>(convolution.Get<ConvolutionDims>().output).drop_front(2));
}

double MultiplyAdds(const Instruction& convolution) {
  return static_cast<double>(convolution.shape.element_count()) *
         static_cast<double>(Product(ReductionSizes(convolution)));
}

// Any element of the image in the result's place in the batch.
Index ElementOfImage(const StridedView& input, int64_t batch_dim) {
  Position position = VariablePosition(input.sizes, kFirstInnerVariable);
  position[batch_dim] = Index::Variable(0, {0, input.sizes[batch_dim] - 1});
  Index offset = input.offset;
  for (const auto [index, stride] : llvm::zip(position, input.strides))
    offset = offset + index * stride;
  return offset;
}

// All that concerns the kernel and the window, for one image.
runtime::ConvShape KernelShape(const ConvolutionDims& dims, const StridedView& kernel,
                               const Dims& output_sizes) {
  const Dims strides = Pick(kernel.strides, dims.kernel);
  runtime::ConvShape shape{};
  shape.batch = 1;
  shape.groups = dims.feature_groups;
  shape.input_features = kernel.sizes[dims.kernel[1]];
  shape.output_features = kernel.sizes[dims.kernel[0]] / dims.feature_groups;
  shape.kernel.output_feature = strides[0];
  shape.kernel.input_feature = strides[1];
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    const WindowDim& window = dims.window.dims[i];
    runtime::ConvDimension& spatial = shape.spatial[i];
    spatial.window = window.size;
    spatial.output = output_sizes[i];
    spatial.kernel_stride = strides[i + 2];
    spatial.window_stride = window.stride;
    spatial.padding_low = window.pad_low;
    spatial.window_dilation = window.window_dilation;
    spatial.base_dilation = window.base_dilation;
    spatial.reversed = window.reversed;
  }
  return shape;
}

}  // namespace

bool IsRuntimeConvolution(const Instruction& op) {
  if (!op.Is(Opcode::kConvolution) || !RuntimeAccumulator(op)) return false;
  const auto& dims = op.Get<ConvolutionDims>();
  const Shape& kernel = op.operand(1)->shape;
  const int64_t features =
      kernel.dim(dims.kernel[0]) / dims.feature_groups * kernel.dim(dims.kernel[1]);
  return dims.batch_groups == 1 && dims.window.dims.size() <= runtime::ConvShape::kRank &&
         IsWorthAConvolutionCall(features, MultiplyAdds(op));
}

Dims RuntimeOutputDims(const Instruction& convolution) {
  const int64_t rank = convolution.shape.rank();
  const Dims& own = convolution.Get<ConvolutionDims>().output;
  return own == OutputDims(rank, 1) ? own : OutputDims(rank, rank - 1);
}

Routine DescribeConvolution(const Instruction& convolution, std::optional<RoutineTile> tile) {
  const auto& dims = convolution.Get<ConvolutionDims>();
  const ElementType type = convolution.type();
  const StridedView input = ViewOf(*convolution.operand(0), type, /*batch_rank=*/0);
  const StridedView kernel = ViewOf(*convolution.operand(1), type, /*batch_rank=*/0);
  const int64_t batch = convolution.shape.dim(0);
  const int64_t features = convolution.shape.dim(dims.output[1]);
  const int64_t pixels = Product(SpatialSizes(convolution));
  const bool has_features_last = dims.output[1] == convolution.shape.rank() - 1;

  runtime::ConvShape shape = KernelShape(dims, kernel, SpatialSizes(convolution));
  shape.batch = tile ? tile->size : batch;
  shape.input.batch = input.strides[dims.input[0]];
  shape.input.feature = input.strides[dims.input[1]];
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    shape.spatial[i].input = input.sizes[dims.input[i + 2]];
    shape.spatial[i].input_stride = input.strides[dims.input[i + 2]];
  }
  shape.output_layout = has_features_last ? ConvLayout::kFeaturesLast : ConvLayout::kFeaturesFirst;
  shape.kernel_is_packed = convolution.operand(1)->Is(Opcode::kUnpack);

  Routine routine(convolution);
  routine.header = runtime::kConvHeader;
  routine.function = "Convolve";
  routine.shape = {"rt::ConvShape", Initializer(shape)};
  routine.operands = {{input, ElementOfImage(input, dims.input[0])}, {kernel}};
  routine.sizes = has_features_last ? Dims{batch, pixels, features} : Dims{batch, features, pixels};
  routine.blocks = has_features_last ? Dims{1, batch * pixels, features} : routine.sizes;
  routine.flops = 2 * MultiplyAdds(convolution);
  routine.tile = tile;
  if (tile) {
    routine.operands[0].tiled_dim = dims.input[0];
    routine.operands[0].view.sizes[dims.input[0]] = tile->size;
  }
  // A last, smaller tile may take another strategy.
  for (const size_t images : {shape.batch, tile ? 1 : shape.batch}) {
    const auto [shared, per_worker] =
        runtime::ConvScratch(shape.WithBatch(images), ByteWidth(input.type()), ByteWidth(type));
    routine.scratch = {std::max(routine.scratch.shared, shared),
                       std::max(routine.scratch.per_worker, per_worker)};
  }
  return routine;
}

std::optional<PackedForm> ChooseKernelPacking(const Instruction& convolution) {
  const StridedView kernel = DenseViewOf(*convolution.operand(1));
  Packing packing{Packing::Role::kConvolutionKernel, kernel.strides};
  packing.convolution = convolution.Get<ConvolutionDims>();
  packing.output_sizes = SpatialSizes(convolution);
  runtime::ConvShape shape = KernelShape(packing.convolution, kernel, packing.output_sizes);
  if (runtime::conv_geometry::SuitsDotProducts(shape)) return std::nullopt;
  shape.kernel_is_packed = true;
  const auto count =
      static_cast<int64_t>(runtime::PackedKernelElements(shape, ByteWidth(convolution.type())));
  // The runtime leaves out taps that no output meets, and interpreters do not.
  return PackedForm{packing, std::max(count, Product(kernel.sizes))};
}

Routine DescribeKernelPacking(const Instruction& pack) {
  const auto& packing = pack.Get<Packing>();
  const StridedView kernel = ViewOf(*pack.operand(0), pack.type(), /*batch_rank=*/0);
  runtime::ConvShape shape = KernelShape(packing.convolution, kernel, packing.output_sizes);
  shape.kernel_is_packed = true;
  Routine routine(pack);
  routine.header = runtime::kConvHeader;
  routine.function = "PackConvKernel";
  routine.shape = {"rt::ConvShape", Initializer(shape)};
  routine.operands = {{kernel}};
  return routine;
}

}  // namespace hlo2cpp
