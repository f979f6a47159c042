#include "compiler/schedule/convolutions.h"

#include "compiler/index/index_maps.h"

namespace hlo2cpp {
namespace {

using runtime::ConvLayout;

constexpr int64_t kMinFeatures = 4;  // Of the inputs and outputs of one group, multiplied.
constexpr int64_t kMinMultiplyAdds = 16384;

bool IsWorthACall(const Instruction& op) {
  if (!op.Is(Opcode::kConvolution) || !RuntimeAccumulator(op)) return false;
  const auto& dims = op.Get<ConvolutionDims>();
  const Shape& kernel = op.operand(1)->shape;
  const int64_t features =
      kernel.dim(dims.kernel[0]) / dims.feature_groups * kernel.dim(dims.kernel[1]);
  return dims.batch_groups == 1 && dims.window.dims.size() <= runtime::ConvShape::kRank &&
         features >= kMinFeatures &&
         op.shape.element_count() >= CeilDiv(kMinMultiplyAdds, Product(ReductionSizes(op)));
}

// The output's dimension numbers in a layout.
Dims OutputDims(ConvLayout layout, int64_t rank) {
  Dims dims = {0, layout == ConvLayout::kFeaturesFirst ? 1 : rank - 1};
  dims.append(OtherDims(rank, dims));
  return dims;
}

std::optional<ConvLayout> LayoutOf(const Instruction& op) {
  for (ConvLayout layout : {ConvLayout::kFeaturesLast, ConvLayout::kFeaturesFirst}) {
    if (op.Get<ConvolutionDims>().output == OutputDims(layout, op.shape.rank())) return layout;
  }
  return std::nullopt;
}

}  // namespace

Instruction* CanonicalizeConvolution(Builder& builder, const Instruction& op) {
  if (!IsWorthACall(op)) return nullptr;
  const ElementType accumulator = *RuntimeAccumulator(op);
  llvm::SmallVector<Instruction*, 2> operands;
  for (Instruction* operand : op.operands) {
    operands.push_back(RuntimeWidens(operand->type(), accumulator)
                           ? operand
                           : builder.Convert(operand, accumulator));
  }
  ConvolutionDims dims = op.Get<ConvolutionDims>();
  const Dims wanted = dims.output;
  dims.output = OutputDims(LayoutOf(op).value_or(ConvLayout::kFeaturesLast), op.shape.rank());
  Dims sizes(wanted.size());
  Dims permutation(wanted.size());
  for (const auto [from, to] : llvm::zip(dims.output, wanted)) {
    sizes[from] = op.shape.dim(to);
    permutation[to] = from;
  }
  Instruction* output =
      builder.Add(Opcode::kConvolution, Shape(accumulator, sizes), operands, dims);
  return builder.Convert(builder.Transpose(output, permutation), op.type());
}

std::optional<Convolution> AsConvolution(const Instruction& op) {
  if (!IsWorthACall(op)) return std::nullopt;
  const auto& dims = op.Get<ConvolutionDims>();
  const Shape& input = op.operand(0)->shape;
  const Shape& kernel = op.operand(1)->shape;
  Convolution result{{},
                     {},
                     ViewOf(*op.operand(0), op.type(), 0),
                     ViewOf(*op.operand(1), op.type(), 0),
                     op.type()};
  const Dims input_strides = Pick(result.input.strides, dims.input);
  const Dims kernel_strides = Pick(result.kernel.strides, dims.kernel);
  const int64_t batch = op.shape.dim(0);
  const int64_t features = kernel.dim(dims.kernel[0]);
  const int64_t pixels = op.shape.element_count() / batch / features;

  runtime::ConvShape& shape = result.shape;
  shape.batch = batch;
  shape.groups = dims.feature_groups;
  shape.input_features = kernel.dim(dims.kernel[1]);
  shape.output_features = features / dims.feature_groups;
  shape.input.batch = input_strides[0];
  shape.input.feature = input_strides[1];
  shape.kernel.output_feature = kernel_strides[0];
  shape.kernel.input_feature = kernel_strides[1];
  shape.output_layout = *LayoutOf(op);
  for (size_t i = 0; i < dims.window.dims.size(); ++i) {
    const WindowDim& window = dims.window.dims[i];
    runtime::ConvDimension& spatial = shape.spatial[i];
    spatial.input = input.dim(dims.input[i + 2]);
    spatial.window = window.size;
    spatial.output = op.shape.dim(dims.output[i + 2]);
    spatial.input_stride = input_strides[i + 2];
    spatial.kernel_stride = kernel_strides[i + 2];
    spatial.window_stride = window.stride;
    spatial.padding_low = window.pad_low;
    spatial.window_dilation = window.window_dilation;
    spatial.base_dilation = window.base_dilation;
    spatial.reversed = window.reversed;
  }
  result.sizes = shape.output_layout == ConvLayout::kFeaturesLast
                     ? Dims{1, batch * pixels, features}
                     : Dims{batch, features, pixels};
  return result;
}

runtime::ScratchBytes Convolution::Scratch() const {
  return runtime::ConvScratch(shape, input.element_bytes(), kernel.element_bytes(),
                              ByteWidth(accumulator));
}

std::optional<int64_t> Convolution::PackedBytes() const {
  if (runtime::conv_geometry::SuitsDotProducts(shape)) return std::nullopt;
  runtime::ConvShape packed = shape;
  packed.kernel_is_packed = true;
  return runtime::PackedConvWeightsBytes(packed, ByteWidth(accumulator));
}

Convolution ConvolutionOf(const Step& step) {
  Convolution convolution = *AsConvolution(step.op());
  convolution.shape.kernel_is_packed = step.table != nullptr;
  return convolution;
}

void DescribeConvolution(const Convolution& convolution, Step& step) {
  step.sizes = convolution.sizes;
  for (const StridedView* view : {&convolution.input, &convolution.kernel}) {
    step.reads.push_back({view->value, view->offset, /*depends_on_data=*/true});
  }
}

}  // namespace hlo2cpp
