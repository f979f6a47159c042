#include "compiler/routines/runtime_shapes.h"

#include <type_traits>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

template <typename Struct, typename... Fields>
std::string Format(const RuntimeShape<Struct>& shape, const char* format, const Fields&... fields) {
  const auto text = [&](const auto& field) {
    const Extent value = shape.Get(field);
    return std::is_signed_v<std::decay_t<decltype(field)>> ? value.ToCpp() : ListedSize(value);
  };
  return llvm::formatv(format, text(fields)...).str();
}

template <typename Struct>
void SetAll(RuntimeShape<Struct>& shape, llvm::ArrayRef<size_t*> fields, const Extents& values) {
  for (const auto [field, value] : llvm::zip(fields, values)) shape.Set(*field, value);
}

}  // namespace

RuntimeShape<runtime::GemmShape> GemmShapeOf(const Extents& sizes, const Extents& a,
                                             const Extents& b, const Extents& c) {
  RuntimeShape<runtime::GemmShape> shape;
  SetAll(shape, {&shape.batch, &shape.m, &shape.n, &shape.k}, sizes);
  SetAll(shape, {&shape.a.batch, &shape.a.row, &shape.a.depth}, a);
  SetAll(shape, {&shape.b.batch, &shape.b.depth, &shape.b.column}, b);
  SetAll(shape, {&shape.c.batch, &shape.c.row}, c);
  return shape;
}

RuntimeShape<runtime::PackingShape> PackingShapeOf(const StridedView& view, int64_t depth_dim) {
  const Dims order = {0, depth_dim, 3 - depth_dim};
  RuntimeShape<runtime::PackingShape> shape;
  SetAll(shape, {&shape.batch, &shape.depth, &shape.width}, Pick(view.sizes, order));
  SetAll(shape, {&shape.strides.batch, &shape.strides.depth, &shape.strides.width},
         Pick(view.strides, order));
  return shape;
}

Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::GemmShape>& shape) {
  return {
      "rt::GemmShape",
      Format(shape, "{{/*batch=*/{0}, /*m=*/{1}, /*n=*/{2}, /*k=*/{3}, ", shape.batch, shape.m,
             shape.n, shape.k) +
          Format(shape, "/*a=*/{{{0}, {1}, {2}}, ", shape.a.batch, shape.a.row, shape.a.depth) +
          Format(shape, "/*b=*/{{{0}, {1}, {2}}, ", shape.b.batch, shape.b.depth, shape.b.column) +
          Format(shape, "/*c=*/{{{0}, {1}}}", shape.c.batch, shape.c.row),
      !shape.is_static()};
}

Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::PackingShape>& shape) {
  return {
      "rt::PackingShape",
      Format(shape, "{{/*batch=*/{0}, /*depth=*/{1}, /*width=*/{2}, /*strides=*/{{{3}, {4}, {5}}}",
             shape.batch, shape.depth, shape.width, shape.strides.batch, shape.strides.depth,
             shape.strides.width),
      !shape.is_static()};
}

Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::FftShape>& shape) {
  return {"rt::FftShape",
          "{" + FlagSetting("real", shape.real) + ", " + FlagSetting("inverse", shape.inverse) +
              Format(shape, ", /*batch=*/{0}, /*lengths=*/{{{1}, {2}, {3}}}", shape.batch,
                     shape.lengths[0], shape.lengths[1], shape.lengths[2]),
          !shape.is_static()};
}

Routine::NamedConstant ConstantOf(const RuntimeShape<runtime::ConvShape>& shape) {
  std::string text =
      Format(shape,
             "{{/*batch=*/{0}, /*groups=*/{1}, /*input_features=*/{2}, /*output_features=*/{3}, ",
             shape.batch, shape.groups, shape.input_features, shape.output_features) +
      Format(shape, "/*input=*/{{{0}, {1}}, /*kernel=*/{{{2}, {3}}, ", shape.input.batch,
             shape.input.feature, shape.kernel.input_feature, shape.kernel.output_feature) +
      (shape.output_layout == runtime::ConvLayout::kFeaturesLast
           ? "rt::ConvLayout::kFeaturesLast"
           : "rt::ConvLayout::kFeaturesFirst");
  const char* separator = ", /*spatial=*/{";
  for (const runtime::ConvDimension& dim : shape.spatial) {
    text += separator +
            Format(shape, "{{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, ", dim.input, dim.window,
                   dim.output, dim.input_stride, dim.kernel_stride, dim.window_stride,
                   dim.padding_low, dim.window_dilation, dim.base_dilation) +
            (dim.reversed ? "true}" : "false}");
    separator = ", ";
  }
  return {"rt::ConvShape", text + (shape.kernel_is_packed ? "}, /*kernel_is_packed=*/true}" : "}}"),
          !shape.is_static()};
}

}  // namespace hlo2cpp
