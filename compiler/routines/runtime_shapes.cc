#include "compiler/routines/runtime_shapes.h"

#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {

runtime::PackingShape PackingShapeOf(const StridedView& view, int64_t depth_dim) {
  const auto at = [](const Dims& dims, int64_t dim) { return static_cast<size_t>(dims[dim]); };
  const Dims &sizes = view.sizes, &strides = view.strides;
  return {at(sizes, 0),
          at(sizes, depth_dim),
          at(sizes, 3 - depth_dim),
          {at(strides, 0), at(strides, depth_dim), at(strides, 3 - depth_dim)}};
}

std::string Initializer(const runtime::GemmShape& shape) {
  return llvm::formatv("{{/*batch=*/{0}, /*m=*/{1}, /*n=*/{2}, /*k=*/{3}, ", shape.batch, shape.m,
                       shape.n, shape.k)
             .str() +
         llvm::formatv("/*a=*/{{{0}, {1}, {2}}, ", shape.a.batch, shape.a.row, shape.a.depth)
             .str() +
         llvm::formatv("/*b=*/{{{0}, {1}, {2}}, ", shape.b.batch, shape.b.depth, shape.b.column)
             .str() +
         llvm::formatv("/*c=*/{{{0}, {1}}}", shape.c.batch, shape.c.row).str();
}

std::string Initializer(const runtime::PackingShape& shape) {
  return llvm::formatv(
      "{{/*batch=*/{0}, /*depth=*/{1}, /*width=*/{2}, /*strides=*/{{{3}, {4}, {5}}}", shape.batch,
      shape.depth, shape.width, shape.strides.batch, shape.strides.depth, shape.strides.width);
}

std::string Initializer(const runtime::FftShape& shape) {
  return llvm::formatv(
      "{{/*real=*/{0}, /*inverse=*/{1}, /*batch=*/{2}, /*lengths=*/{{{3}, {4}, {5}}}", shape.real,
      shape.inverse, shape.batch, shape.lengths[0], shape.lengths[1], shape.lengths[2]);
}

std::string Initializer(const runtime::ConvShape& shape) {
  std::string text =
      llvm::formatv(
          "{{/*batch=*/{0}, /*groups=*/{1}, /*input_features=*/{2}, /*output_features=*/{3}, ",
          shape.batch, shape.groups, shape.input_features, shape.output_features)
          .str() +
      llvm::formatv("/*input=*/{{{0}, {1}}, /*kernel=*/{{{2}, {3}}, ", shape.input.batch,
                    shape.input.feature, shape.kernel.input_feature, shape.kernel.output_feature)
          .str() +
      (shape.output_layout == runtime::ConvLayout::kFeaturesLast
           ? "rt::ConvLayout::kFeaturesLast"
           : "rt::ConvLayout::kFeaturesFirst");
  const char* separator = ", /*spatial=*/{";
  for (const runtime::ConvDimension& dim : shape.spatial) {
    text += llvm::formatv("{0}{{{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}}", separator,
                          dim.input, dim.window, dim.output, dim.input_stride, dim.kernel_stride,
                          dim.window_stride, dim.padding_low, dim.window_dilation,
                          dim.base_dilation, dim.reversed)
                .str();
    separator = ", ";
  }
  return text + (shape.kernel_is_packed ? "}, /*kernel_is_packed=*/true}" : "}}");
}

}  // namespace hlo2cpp
