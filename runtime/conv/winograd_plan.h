// When a convolution goes by Winograd's method, and the memory that it then needs.
#ifndef HLO2CPP_RUNTIME_CONV_WINOGRAD_PLAN_H_
#define HLO2CPP_RUNTIME_CONV_WINOGRAD_PLAN_H_

#include <cstddef>
#include <initializer_list>

#include "runtime/arithmetic.h"
#include "runtime/conv/plan.h"

namespace hlo2cpp::runtime {

// For sums in f32, with a window of 3 by 3 that moves one pixel at a time, and features last on
// both sides. With fewer features the transforms would cost more than they save, and with fewer
// pixels, so would reading weights that are 16/9 as large.
constexpr bool SuitsWinograd(const ConvShape& shape) {
  bool suits = shape.groups == 1 && shape.input.feature == 1 &&
               shape.output_layout == ConvLayout::kFeaturesLast;
  for (const size_t features : {shape.input_features, shape.output_features})
    suits = suits && features >= 48 && features % 16 == 0;
  for (const ConvDimension& dim : {shape.spatial[0], shape.spatial[1]}) {
    suits = suits && dim.window == 3 && dim.window_stride == 1 && dim.window_dilation == 1 &&
            dim.base_dilation == 1 && !dim.reversed && dim.output >= 6;
  }
  const ConvDimension& third = shape.spatial[2];
  return suits && third.input * third.window * third.output == 1 && third.padding_low == 0 &&
         shape.spatial[0].output * shape.spatial[1].output >= 144;
}

// A patch is 2 by 2 outputs, and has 16 terms. Sizes count floats.
struct WinogradLayout {
  static constexpr size_t kTerms = 16, kColumns = tiling::kColumnUnit;
  // Sums are cut this short, or they would round more than the direct one does in its blocks.
  static constexpr size_t kDepth = 64;

  explicit constexpr WinogradLayout(const ConvShape& shape)
      : features(shape.input_features),
        transformed(PackedKernelElements(shape, sizeof(float))),
        verdict(transformed + kTerms * shape.input_features * shape.output_features),
        packed_size(verdict + tiling::kLineBytes / sizeof(float)),
        // Few, if the weights can then stay in L2. Otherwise enough to hide fetching those.
        patches((verdict - transformed) * sizeof(float) <= tiling::kCachedBytes ? 24 : 54),
        input_term(tiling::PaddedStride(patches * shape.input_features, sizeof(float))),
        sum_term(tiling::PaddedStride(patches * kColumns, sizeof(float))),
        sums(kTerms * input_term),
        zeros(sums + kTerms * sum_term),
        products(zeros + shape.input_features) {}

  // Of the products of a block of patches with a block of weights.
  constexpr GemmShape Product(size_t count, size_t depth, size_t columns) const {
    return {
        kTerms, count, columns, depth, {input_term, features, 1}, {1, 0, 0}, {sum_term, kColumns}};
  }

  size_t features;  // Of the input.
  // The packed kernel is PackConvKernel's, then the transformed weights for each kColumns output
  // features and kDepth input ones, and last a number that is 0 if those must not be used.
  size_t transformed, verdict, packed_size;
  // A worker's scratch is the terms of a block of patches, their sums, a pixel of zeros, and what
  // the products need.
  size_t patches, input_term, sum_term;
  size_t sums, zeros, products;
};

// `kernel_is_packed` must be set.
constexpr ScratchBytes WinogradScratch(const ConvShape& shape, size_t input_bytes) {
  const WinogradLayout layout(shape);
  const GemmShape product =
      layout.Product(layout.patches, WinogradLayout::kDepth, WinogradLayout::kColumns);
  const size_t own =
      layout.products * sizeof(float) +
      GemmScratch(GemmStrategy::kBlocked, product, sizeof(float), /*b_is_packed=*/true).per_worker;
  const ScratchBytes direct = ConvScratch(shape, input_bytes, sizeof(float));
  return {direct.shared, Max(direct.per_worker, own)};
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CONV_WINOGRAD_PLAN_H_
