// What a convolution computes.
#ifndef HLO2CPP_RUNTIME_CONV_SHAPE_H_
#define HLO2CPP_RUNTIME_CONV_SHAPE_H_

#include <cstddef>

namespace hlo2cpp::runtime {

// One spatial dimension, as HLO's window describes it. The high padding follows from `output`.
struct ConvDimension {
  size_t input = 1, window = 1, output = 1;    // Sizes.
  size_t input_stride = 0, kernel_stride = 0;  // In elements.
  size_t window_stride = 1;
  ptrdiff_t padding_low = 0;
  size_t window_dilation = 1;
  size_t base_dilation = 1;
  bool reversed = false;
};

// The output is dense. Its layout also gives the meaning of an epilogue's arguments.
enum class ConvLayout {
  kFeaturesLast,   // NHWC. The batch is 0, a row is a pixel of any image, a column is a feature.
  kFeaturesFirst,  // NCHW. The batch is an image, a row is a feature, a column is a pixel.
};

// Strides count elements, and may have any value.
struct ConvShape {
  static constexpr size_t kRank = 3;

  size_t batch;
  size_t groups;
  size_t input_features, output_features;  // Of one group.
  struct {
    size_t batch, feature;
  } input;
  struct {
    size_t input_feature, output_feature;
  } kernel;
  ConvLayout output_layout;
  ConvDimension spatial[kRank];   // In the output's order. Leave out those that are not needed.
  bool kernel_is_packed = false;  // Whether it is as PackConvKernel left it.

  constexpr ConvShape WithBatch(size_t images) const {
    ConvShape part = *this;
    part.batch = images;
    return part;
  }
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CONV_SHAPE_H_
