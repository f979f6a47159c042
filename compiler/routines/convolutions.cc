#include "compiler/routines/convolutions.h"

#include <algorithm>

#include "compiler/cost/cost_model.h"
#include "compiler/index/index_maps.h"
#include "compiler/routines/narrow.h"
#include "compiler/routines/runtime_shapes.h"
#include "llvm/Support/FormatVariadic.h"
#include "runtime/conv/plan.h"
#include "runtime/conv/winograd_plan.h"

namespace hlo2cpp {
namespace {

using runtime::ConvLayout;
using ConvShape = RuntimeShape<runtime::ConvShape>;

constexpr char kConvHeader[] = "runtime/conv/conv-inl.h";
constexpr char kWinogradHeader[] = "runtime/conv/winograd-inl.h";

Extents SpatialSizes(const Instruction& convolution) {
  return Pick(convolution.shape.dims(),
              llvm::ArrayRef<int64_t>(convolution.Get<ConvolutionDims>().output).drop_front(2));
}

double MultiplyAdds(const Instruction& convolution) {
  return static_cast<double>(convolution.shape.element_count().max()) *
         static_cast<double>(Product(ReductionSizes(convolution)).max());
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
ConvShape KernelShape(const ConvolutionDims& dims, const StridedView& kernel,
                      const Extents& output_sizes) {
  const Extents strides = Pick(kernel.strides, dims.kernel);
  ConvShape shape;
  shape.batch = 1;
  shape.groups = dims.feature_groups;
  shape.Set(shape.input_features, kernel.sizes[dims.kernel[1]]);
  shape.Set(shape.output_features, FloorDiv(kernel.sizes[dims.kernel[0]], dims.feature_groups));
  shape.Set(shape.kernel.output_feature, strides[0]);
  shape.Set(shape.kernel.input_feature, strides[1]);
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    const WindowDim& window = dims.window.dims[i];
    runtime::ConvDimension& spatial = shape.spatial[i];
    shape.Set(spatial.window, window.size);
    shape.Set(spatial.output, output_sizes[i]);
    shape.Set(spatial.kernel_stride, strides[i + 2]);
    shape.Set(spatial.padding_low, window.pad_low);
    spatial.window_stride = window.stride;
    spatial.window_dilation = window.window_dilation;
    spatial.base_dilation = window.base_dilation;
    spatial.reversed = window.reversed;
  }
  return shape;
}

ConvShape ShapeOf(const Instruction& convolution, const StridedView& input,
                  const StridedView& kernel) {
  const auto& dims = convolution.Get<ConvolutionDims>();
  ConvShape shape = KernelShape(dims, kernel, SpatialSizes(convolution));
  shape.Set(shape.batch, convolution.shape.dim(dims.output[0]));
  shape.Set(shape.input.batch, input.strides[dims.input[0]]);
  shape.Set(shape.input.feature, input.strides[dims.input[1]]);
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    shape.Set(shape.spatial[i].input, input.sizes[dims.input[i + 2]]);
    shape.Set(shape.spatial[i].input_stride, input.strides[dims.input[i + 2]]);
  }
  shape.output_layout = dims.output[1] == convolution.shape.rank() - 1 ? ConvLayout::kFeaturesLast
                                                                       : ConvLayout::kFeaturesFirst;
  shape.kernel_is_packed = convolution.operand(1)->Is(Opcode::kUnpack);
  return shape;
}

// Its vectors run along the features, so a view in which those lie apart is no use.
StridedView InputOf(const Instruction& convolution) {
  const Instruction& input = *convolution.operand(0);
  const StridedView view = ViewOf(input, convolution.type(), /*batch_rank=*/0);
  const int64_t feature_dim = convolution.Get<ConvolutionDims>().input[1];
  return IsDepthwise(convolution) && view.strides[feature_dim] != 1 ? DenseViewOf(input) : view;
}

}  // namespace

bool IsDepthwise(const Instruction& op) {
  if (!op.Is(Opcode::kConvolution)) return false;
  const auto& dims = op.Get<ConvolutionDims>();
  return dims.batch_groups == 1 && dims.window.dims.size() <= runtime::ConvShape::kRank &&
         op.operand(1)->shape.is_static() &&
         runtime::IsDepthwise(
             ShapeOf(op, DenseViewOf(*op.operand(0)), DenseViewOf(*op.operand(1))));
}

bool IsRuntimeConvolution(const Instruction& op) {
  if (!op.Is(Opcode::kConvolution) || !RuntimeAccumulator(op)) return false;
  const auto& dims = op.Get<ConvolutionDims>();
  const Shape& kernel = op.operand(1)->shape;
  const int64_t features =
      kernel.dim(dims.kernel[0]).max() / dims.feature_groups * kernel.dim(dims.kernel[1]).max();
  return !dims.stays_in_loops && dims.batch_groups == 1 &&
         dims.window.dims.size() <= runtime::ConvShape::kRank &&
         IsWorthAConvolutionCall(IsDepthwise(op) ? dims.feature_groups : features,
                                 MultiplyAdds(op));
}

Dims PutTapsFirst(ConvolutionDims& dims) {
  Dims order(dims.kernel.begin() + 2, dims.kernel.end());
  order.append({dims.kernel[1], dims.kernel[0]});
  for (int64_t& dim : dims.kernel) dim = llvm::find(order, dim) - order.begin();
  return order;
}

Dims RuntimeOutputDims(const Instruction& convolution) {
  const int64_t rank = convolution.shape.rank();
  const Dims& own = convolution.Get<ConvolutionDims>().output;
  return own == AllDims(rank) ? own : FeaturesLastDims(rank);
}

Routine DescribeConvolution(const Instruction& convolution, std::optional<RoutineTile> tile) {
  const auto& dims = convolution.Get<ConvolutionDims>();
  const ElementType type = convolution.type();
  const bool is_depthwise = IsDepthwise(convolution);
  const StridedView input = InputOf(convolution);
  const StridedView kernel = is_depthwise ? DenseViewOf(*convolution.operand(1))
                                          : ViewOf(*convolution.operand(1), type, /*batch_rank=*/0);
  const Extent batch = convolution.shape.dim(0);
  const Extent features = convolution.shape.dim(dims.output[1]);
  const Extent pixels = Product(SpatialSizes(convolution));
  const bool has_features_last = dims.output[1] == convolution.shape.rank() - 1;
  ConvShape shape = ShapeOf(convolution, input, kernel);
  if (tile) shape.Set(shape.batch, tile->size);

  Routine routine(convolution);
  routine.header = kConvHeader;
  routine.function = "Convolve";
  routine.shape = ConstantOf(shape);
  routine.operands = {{input, ElementOfImage(input, dims.input[0])}, {kernel}};
  const NarrowFormat* narrow = NarrowFormatOf(*convolution.operand(1));
  if (narrow != nullptr) routine.operands[1].wrapper = NarrowTypeName(*narrow);
  routine.sizes =
      has_features_last ? Extents{batch, pixels, features} : Extents{batch, features, pixels};
  routine.blocks = has_features_last ? Extents{1, batch * pixels, features} : routine.sizes;
  routine.flops = 2 * MultiplyAdds(convolution);
  routine.tile = tile;
  if (tile) {
    routine.operands[0].tiled_dim = dims.input[0];
    routine.operands[0].view.sizes[dims.input[0]] = tile->size;
  }
  if (is_depthwise) {
    const runtime::DepthwiseTile registers(shape);
    routine.header = "runtime/conv/depthwise-inl.h";
    const std::string arguments = llvm::formatv("/*kPixels=*/{0}, /*kTaps=*/{1}, /*kStride=*/{2}",
                                                registers.pixels, registers.taps, registers.stride);
    routine.function = SpatialSizes(convolution).is_static()
                           ? "ConvolveDepthwise<" + arguments + ">"
                           : llvm::formatv("ConvolveDepthwiseUpTo<{0}, /*kAcross=*/{1}>", arguments,
                                           runtime::DepthwiseTile::AcrossIn(shape))
                                 .str();
    return routine;
  }
  const auto reserve = [&](runtime::ScratchBytes bytes) {
    routine.scratch = {std::max(routine.scratch.shared, bytes.shared),
                       std::max(routine.scratch.per_worker, bytes.per_worker)};
  };
  if (!shape.is_static())
    reserve(runtime::ConvScratchUpTo(shape, ByteWidth(type), narrow != nullptr));
  if (shape.kernel_is_packed &&
      convolution.operand(1)->Get<Packing>().role == Packing::Role::kWinogradKernel) {
    routine.header = kWinogradHeader;
    routine.function = "ConvolveWinograd";
    reserve(runtime::WinogradScratch(shape, ByteWidth(input.type())));
    return routine;
  }
  // A last, smaller tile may take another strategy.
  for (const size_t images : {shape.batch, tile ? 1 : shape.batch}) {
    reserve(runtime::ConvScratch(shape.WithBatch(images), ByteWidth(input.type()), ByteWidth(type),
                                 narrow != nullptr));
  }
  return routine;
}

std::optional<PackedForm> ChooseKernelPacking(const Instruction& convolution) {
  if (IsDepthwise(convolution) || !convolution.operand(1)->shape.is_static()) return std::nullopt;
  const StridedView kernel = DenseViewOf(*convolution.operand(1));
  Packing packing{Packing::Role::kConvolutionKernel, kernel.strides};
  packing.convolution = convolution.Get<ConvolutionDims>();
  // The packed form depends on the image only through the phases of base dilation.
  for (const auto [window, output] :
       llvm::zip(packing.convolution.window.dims, SpatialSizes(convolution))) {
    const bool has_every_phase = output.is_static() || output.min() >= window.base_dilation;
    if (window.base_dilation > 1 && !(has_every_phase && window.pad_low.is_static()))
      return std::nullopt;
    window.pad_low = window.pad_low.max();
    window.pad_high = window.pad_high.max();
    packing.output_sizes.push_back(output.max());
  }
  ConvShape shape = KernelShape(packing.convolution, kernel, packing.output_sizes);
  if (runtime::conv_geometry::SuitsDotProducts(shape)) return std::nullopt;
  const ElementType stored =
      ViewOf(*convolution.operand(1), convolution.type(), /*batch_rank=*/0).type();
  shape.kernel_is_packed = true;
  // It gains as much as the instructions for bf16 do, on every processor. Integers are often zeros.
  if (convolution.type() == ElementType::kF32 && IsFloat(stored) &&
      runtime::SuitsWinograd(ShapeOf(convolution, InputOf(convolution), kernel))) {
    packing.role = Packing::Role::kWinogradKernel;
    return PackedForm{packing, static_cast<int64_t>(runtime::WinogradLayout(shape).packed_size)};
  }
  if (HasNarrowForm(stored) && runtime::SuitsNarrowKernel(shape)) {
    const auto width = static_cast<int64_t>(shape.output_features);
    return NarrowForm({stored}, {1, Product(kernel.sizes).value() / width, width}, /*depth_dim=*/1);
  }
  const auto count =
      static_cast<int64_t>(runtime::PackedKernelElements(shape, ByteWidth(convolution.type())));
  // The runtime leaves out taps that no output meets, and interpreters do not.
  return PackedForm{packing, Max(count, Product(kernel.sizes))};
}

Routine DescribeKernelPacking(const Instruction& pack) {
  const auto& packing = pack.Get<Packing>();
  const StridedView kernel = ViewOf(*pack.operand(0), pack.type(), /*batch_rank=*/0);
  ConvShape shape = KernelShape(packing.convolution, kernel, packing.output_sizes);
  shape.kernel_is_packed = true;
  Routine routine(pack);
  const bool is_winograd = packing.role == Packing::Role::kWinogradKernel;
  routine.header = is_winograd ? kWinogradHeader : kConvHeader;
  routine.function = is_winograd ? "PackWinogradKernel" : "PackConvKernel";
  routine.shape = ConstantOf(shape);
  routine.operands = {{kernel}};
  return routine;
}

}  // namespace hlo2cpp
