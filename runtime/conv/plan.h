// What a compiler needs to know about a convolution. The answers hold on every target.
#ifndef HLO2CPP_RUNTIME_CONV_PLAN_H_
#define HLO2CPP_RUNTIME_CONV_PLAN_H_

#include <cstddef>

#include <initializer_list>
#include "runtime/arithmetic.h"
#include "runtime/conv/geometry.h"
#include "runtime/conv/shape.h"
#include "runtime/gemm/plan.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// Of one phase's weights, once they are packed.
constexpr size_t PackedPhaseElements(const GemmShape& product, size_t output_bytes) {
  return product.batch * product.k * PackedRhsStride(product.n, output_bytes);
}

// What PackConvKernel writes: the packed weights of each phase in turn.
constexpr size_t PackedKernelElements(const ConvShape& shape, size_t output_bytes) {
  size_t count = 0;
  if (conv_geometry::HasNoOutput(shape)) return count;
  const conv_geometry::Geometry geometry(shape, /*holds_lanes=*/true);
  for (size_t index = 0; index < geometry.Phases(); ++index)
    count += PackedPhaseElements(geometry.ProductOf(geometry.GetPhase(index)), output_bytes);
  return count;
}

// Whether ConvolveDepthwise takes it: each of at least a vector of features has one window, of up
// to two dimensions, and features are last.
constexpr bool IsDepthwise(const ConvShape& shape) {
  bool suits = shape.input_features == 1 && shape.output_features == 1 &&
               shape.groups >= tiling::kLineBytes / 4 && shape.input.feature == 1 &&
               shape.output_layout == ConvLayout::kFeaturesLast && shape.spatial[2].input == 1 &&
               shape.spatial[2].window == 1 && shape.spatial[2].output == 1 &&
               shape.spatial[2].padding_low == 0;
  for (const ConvDimension& dim : shape.spatial)
    suits = suits && dim.base_dilation == 1 && !dim.reversed;
  return suits;
}

// What ConvolveDepthwise holds in registers along a row. The sums, the weights and an input fill
// the 16 of AVX2.
struct DepthwiseTile {
  // The dimension along which the output's pixels are contiguous.
  static constexpr size_t AcrossIn(const ConvShape& shape) {
    return shape.spatial[1].output == 1 ? 0 : 1;
  }

  explicit constexpr DepthwiseTile(const ConvShape& shape) {
    const ConvDimension& across = shape.spatial[AcrossIn(shape)];
    stride = across.window_stride;
    pixels = tiling::EvenBlock(across.output, stride <= 4 ? 8 : 1, 1);
    taps = across.window_dilation == 1 ? 7 : 1;
    while (across.window % taps != 0) --taps;
  }

  size_t pixels = 0, taps = 0, stride = 0;
};

// Whether it is one product, in which each pixel's features are whole words.
constexpr bool SuitsNarrowKernel(const ConvShape& shape) {
  bool suits = shape.groups == 1 && shape.input_features % 4 == 0;
  for (const ConvDimension& dim : shape.spatial) suits = suits && dim.base_dilation == 1;
  return suits && !conv_geometry::SuitsDotProducts(shape);
}

// Element sizes are in bytes.
constexpr ScratchBytes ConvScratch(const ConvShape& shape, size_t input_bytes, size_t output_bytes,
                                   bool kernel_is_narrow = false) {
  ScratchBytes bytes;
  if (conv_geometry::HasNoOutput(shape)) return bytes;
  const conv_geometry::Geometry geometry(shape, input_bytes == output_bytes);
  for (size_t index = 0; index < geometry.Phases(); ++index) {
    const conv_geometry::Phase phase = geometry.GetPhase(index);
    const GemmShape sizes = geometry.ProductOf(phase);
    const ScratchBytes product =
        GemmScratch(conv_geometry::StrategyFor(shape, sizes), sizes, output_bytes,
                    shape.kernel_is_packed && !kernel_is_narrow);
    bytes.shared = Max(bytes.shared, LayOutScratch(geometry, phase, output_bytes).end);
    bytes.per_worker = Max(bytes.per_worker, product.per_worker);
  }
  return bytes;
}

// Enough for this convolution and for any that is no larger in any size, whatever its padding is.
// Which copies are made does not follow from the largest, so this has room for them all.
constexpr ScratchBytes ConvScratchUpTo(const ConvShape& shape, size_t output_bytes,
                                       bool kernel_is_narrow = false) {
  size_t pixels = shape.batch, copied_pixels = shape.batch, depth = shape.input_features;
  bool has_phases = false;
  for (const ConvDimension& dim : shape.spatial) {
    const size_t span = (Max(dim.output, 1) - 1) * dim.window_stride +
                        (Max(dim.window, 1) - 1) * dim.window_dilation;
    copied_pixels *= span / dim.base_dilation + 1;
    pixels *= dim.output;
    depth *= dim.window;
    has_phases = has_phases || dim.base_dilation > 1;
  }
  const size_t row_bytes = shape.groups * shape.output_features * output_bytes;
  const size_t kernel_bytes = shape.kernel_is_packed ? 0 : depth * row_bytes;
  const bool is_staged = has_phases || shape.output_layout == ConvLayout::kFeaturesFirst;
  ScratchBytes bytes;
  for (const size_t part :  // As in ScratchLayout.
       {copied_pixels * shape.groups * shape.input_features * output_bytes,
        has_phases ? kernel_bytes : 0, pixels * sizeof(size_t), depth * sizeof(size_t),
        kernel_bytes, is_staged ? pixels * row_bytes : 0})
    bytes.shared += RoundUp(part, tiling::kLineBytes);

  const GemmShape product{shape.groups, pixels, shape.output_features, depth, {}, {}, {}};
  bytes.per_worker = GemmScratch(GemmStrategy::kBlocked, product, output_bytes,
                                 shape.kernel_is_packed && !kernel_is_narrow)
                         .per_worker;
  if (shape.kernel_is_packed) return bytes;
  const GemmShape dots{
      1, pixels, Min(shape.output_features, conv_geometry::kMostDotFeatures), depth, {}, {}, {}};
  bytes.per_worker =
      Max(bytes.per_worker, GemmScratch(GemmStrategy::kDotProducts, dots, output_bytes).per_worker);
  return bytes;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CONV_PLAN_H_
