// Restates a convolution as matrix products: [pixels, taps and input features] by
// [taps and input features, output features].
//
// Base dilation puts zeros between the inputs, so an output meets real ones at only some taps.
// Outputs that share those taps form a phase, which is an ordinary convolution and one product.
// Without base dilation there is one phase.
#ifndef HLO2CPP_RUNTIME_CONV_GEOMETRY_H_
#define HLO2CPP_RUNTIME_CONV_GEOMETRY_H_

#include <cstddef>

#include "runtime/conv/shape.h"
#include "runtime/gemm/blocking.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp::runtime {

namespace conv_geometry {

using namespace tiling;  // NOLINT(google-build-using-namespace)

inline constexpr size_t kRank = ConvShape::kRank;

constexpr ptrdiff_t Signed(size_t value) { return static_cast<ptrdiff_t>(value); }

constexpr size_t Gcd(size_t a, size_t b) { return b == 0 ? a : Gcd(b, a % b); }

constexpr ptrdiff_t DivideDown(ptrdiff_t a, size_t b) {
  return a / Signed(b) - (a % Signed(b) < 0 ? 1 : 0);
}

// Indices of the undilated input, which may reach into the padding.
struct Span {
  ptrdiff_t begin, end;

  constexpr size_t size() const { return end > begin ? static_cast<size_t>(end - begin) : 0; }
};

// Where an output and a tap meet in the dilated input.
constexpr ptrdiff_t Position(const ConvDimension& dim, size_t output, size_t tap) {
  return Signed(output * dim.window_stride + tap * dim.window_dilation) - dim.padding_low;
}

constexpr Span SpanRead(const ConvDimension& dim) {
  return {-DivideDown(dim.padding_low, dim.base_dilation),
          DivideDown(Position(dim, dim.output - 1, Max(dim.window, 1) - 1), dim.base_dilation) + 1};
}

// The distance between outputs of one phase.
constexpr size_t Period(const ConvDimension& dim) {
  return dim.base_dilation / Gcd(dim.window_stride, dim.base_dilation);
}

// One index of a product's rows or depth, and how far it moves in the input and in the other
// array that it indexes: the output for rows, the kernel for the depth.
struct Loop {
  size_t count;
  ptrdiff_t input_stride;
  size_t other_stride;
};

// Outermost first.
struct Nest {
  Loop loops[kRank + 1];

  constexpr const Loop& inner() const { return loops[kRank]; }
  constexpr size_t Runs() const { return loops[0].count * loops[1].count * loops[2].count; }
  constexpr size_t Count() const { return Runs() * inner().count; }

  // Where the given run of the inner loop starts.
  template <typename Stride>
  constexpr Stride RunOffset(size_t run, Stride Loop::*stride) const {
    Stride offset = 0;
    for (size_t i = kRank; i-- > 0; run /= loops[i].count) {
      offset += static_cast<Stride>(run % loops[i].count) * (loops[i].*stride);
    }
    return offset;
  }

  // Follows the other array through memory, with loops of one step outermost.
  constexpr void SortByOtherStride() {
    const auto key = [](const Loop& loop) {
      return loop.count == 1 ? ~size_t{0} : loop.other_stride;
    };
    for (size_t i = 1; i <= kRank; ++i) {
      for (size_t j = i; j > 0 && key(loops[j - 1]) < key(loops[j]); --j) {
        const Loop moved = loops[j];
        loops[j] = loops[j - 1];
        loops[j - 1] = moved;
      }
    }
  }

  constexpr bool HasOneOtherStride() const {
    size_t covered = inner().count * inner().other_stride;
    for (size_t i = kRank; i-- > 0; covered *= loops[i].count) {
      if (loops[i].count > 1 && loops[i].other_stride != covered) return false;
    }
    return true;
  }
};

struct Phase {
  Nest pixels, depth;
  ptrdiff_t input_origin;  // Of the first pixel at the first step of the depth.
  size_t kernel_origin, output_origin;
  size_t group_stride;  // In the input.
};

// So few output features would leave most lanes idle. Their products are dot products instead,
// which take neighbouring input features in a group of lanes.
inline constexpr size_t kMostDotFeatures = 8;
constexpr bool SuitsDotProducts(const ConvShape& shape) {
  return shape.output_features <= kMostDotFeatures && shape.input_features >= 8 &&
         shape.input_features % 4 == 0;
}

constexpr GemmStrategy StrategyFor(const ConvShape& shape, const GemmShape& product) {
  return !shape.kernel_is_packed && SuitsDotProducts(shape) && product.m >= product.n
             ? GemmStrategy::kDotProducts
             : GemmStrategy::kBlocked;
}

// A dense kernel, seen as [outer][output features][inner].
struct KernelSplit {
  size_t outer = 0, inner = 0;
};

class Geometry {
 public:
  // The output must not be empty. `holds_lanes` is whether the input needs no widening.
  constexpr Geometry(const ConvShape& shape, bool holds_lanes) : shape_(shape) {
    MoveUnusedDimensionsOutward();
    if (Phases() > 1 && !shape.kernel_is_packed) MoveOutputFeaturesInward();
    const bool has_planes = shape.input.feature != 1 && InputFeatures() > 1;
    keeps_planes_ = holds_lanes && has_planes && InputFeatures() <= kMostPlanes;
    copies_input_ = !holds_lanes || (has_planes && !keeps_planes_);
    for (const ConvDimension& dim : shape_.spatial) {
      const Span span = SpanRead(dim);
      copies_input_ = copies_input_ || span.begin < 0 || span.end > Signed(dim.input);
    }
  }

  constexpr const ConvShape& shape() const { return shape_; }
  constexpr size_t InputFeatures() const { return shape_.groups * shape_.input_features; }
  constexpr size_t OutputFeatures() const { return shape_.groups * shape_.output_features; }
  constexpr bool FeaturesFirst() const {
    return shape_.output_layout == ConvLayout::kFeaturesFirst;
  }
  constexpr size_t PixelsPerImage() const {
    return shape_.spatial[0].output * shape_.spatial[1].output * shape_.spatial[2].output;
  }
  constexpr size_t OutputFeatureStride() const { return FeaturesFirst() ? PixelsPerImage() : 1; }

  // Whether products read a copy of the input: the spans that are read, with their padding, widened
  // and with features last unless it keeps its planes.
  constexpr bool CopiesInput() const { return copies_input_; }
  constexpr bool KeepsPlanes() const { return keeps_planes_; }
  constexpr size_t CopiedElements() const {
    size_t elements = shape_.batch * InputFeatures();
    for (const ConvDimension& dim : shape_.spatial) elements *= SpanRead(dim).size();
    return copies_input_ ? elements : 0;
  }

  // Phases gather their weights from all over the kernel. So that they can do it by whole vectors,
  // it is first copied as [outer][inner][output features], which shape() then describes. If it is
  // not, both sizes are zero.
  constexpr const KernelSplit& TransposedKernel() const { return transposed_kernel_; }

  // Whether products are summed aside, and their blocks then copied to the output.
  constexpr bool StagesOutput() const { return FeaturesFirst() || Phases() > 1; }

  constexpr size_t Phases() const {
    size_t phases = 1;
    for (const ConvDimension& dim : shape_.spatial) phases *= Min(Period(dim), dim.output);
    return phases;
  }

  constexpr Phase GetPhase(size_t index) const {
    Phase phase{};
    size_t copy_stride = keeps_planes_ ? 1 : InputFeatures();
    size_t output_stride = FeaturesFirst() ? 1 : OutputFeatures();
    for (size_t i = kRank; i-- > 0;) {
      const ConvDimension& dim = shape_.spatial[i];
      const size_t phases = Min(Period(dim), dim.output);
      AddDimension(i, index % phases, copies_input_ ? copy_stride : dim.input_stride, output_stride,
                   phase);
      index /= phases;
      copy_stride *= SpanRead(dim).size();
      output_stride *= dim.output;
    }
    const size_t feature_stride = !keeps_planes_  ? 1
                                  : copies_input_ ? copy_stride
                                                  : shape_.input.feature;
    if (keeps_planes_) copy_stride *= InputFeatures();
    phase.group_stride = shape_.input_features * feature_stride;
    phase.pixels.loops[0] = {shape_.batch, Signed(copies_input_ ? copy_stride : shape_.input.batch),
                             PixelsPerImage() * OutputFeatures()};
    phase.depth.loops[kRank] = {shape_.input_features, Signed(feature_stride),
                                shape_.kernel.input_feature};
    // Weights that must be gathered may come in any order, and long runs are quickest. Those that
    // are packed ahead keep the order of the input, so that their strides no longer matter.
    Nest sorted = phase.depth;
    sorted.SortByOtherStride();
    const bool quicker = sorted.HasOneOtherStride() || sorted.inner().count > shape_.input_features;
    if (quicker && !SuitsDotProducts(shape_) && !shape_.kernel_is_packed) phase.depth = sorted;
    return phase;
  }

  // Groups are the product's batch, and each has weights of its own. The operands' other strides
  // are left to their own descriptions.
  constexpr GemmShape ProductOf(const Phase& phase) const {
    return {shape_.groups,
            phase.pixels.Count(),
            shape_.output_features,
            phase.depth.Count(),
            {},
            {/*batch=*/1, 0, 0},
            {shape_.output_features, OutputFeatures()}};
  }

 private:
  // So few, as an image's colours are, stay in the cache side by side, and are slow to interleave.
  static constexpr size_t kMostPlanes = 4;

  // So that inner loops are long. The taps of a packed kernel keep their order.
  constexpr void MoveUnusedDimensionsOutward() {
    ConvDimension* dims = shape_.spatial;
    for (size_t turn = 1; turn < kRank && dims[kRank - 1].output == 1; ++turn) {
      const ConvDimension last = dims[kRank - 1];
      if (shape_.kernel_is_packed && last.window > 1) return;
      for (size_t i = kRank - 1; i > 0; --i) dims[i] = dims[i - 1];
      dims[0] = last;
    }
  }

  constexpr void MoveOutputFeaturesInward() {
    const size_t features = OutputFeatures(), inner = shape_.kernel.output_feature;
    ConvDimension* dims = shape_.spatial;
    const struct {
      size_t count, *stride;
    } axes[] = {{shape_.input_features, &shape_.kernel.input_feature},
                {dims[0].window, &dims[0].kernel_stride},
                {dims[1].window, &dims[1].kernel_stride},
                {dims[2].window, &dims[2].kernel_stride}};
    size_t count = 1, inner_span = 1, outer_span = 1;
    for (const auto& axis : axes) {
      if (axis.count == 0 || inner <= 1) return;
      count *= axis.count;
      if (*axis.stride < inner) {
        inner_span += (axis.count - 1) * *axis.stride;
      } else {
        if (axis.count > 1 && *axis.stride % (features * inner) != 0) return;
        outer_span += (axis.count - 1) * *axis.stride / (features * inner);
      }
    }
    if (inner_span != inner || outer_span * inner != count) return;
    transposed_kernel_ = {outer_span, inner};
    for (const auto& axis : axes) *axis.stride *= *axis.stride < inner ? features : 1;
    shape_.kernel.output_feature = 1;
  }

  constexpr void AddDimension(size_t i, size_t first_output, size_t input_stride,
                              size_t output_stride, Phase& phase) const {
    const ConvDimension& dim = shape_.spatial[i];
    const size_t period = Period(dim);
    phase.pixels.loops[i + 1] = {
        DivideUp(dim.output - first_output, period),
        Signed(period * dim.window_stride / dim.base_dilation * input_stride),
        period * output_stride};
    phase.output_origin += first_output * output_stride;

    // Steps follow the kernel through memory, so a reversed window walks the input backwards.
    const auto position = [&](size_t weight) {
      return Position(dim, first_output, dim.reversed ? dim.window - 1 - weight : weight);
    };
    size_t first = 0;
    while (first < dim.window && position(first) % Signed(dim.base_dilation) != 0) ++first;
    const size_t tap_period = dim.base_dilation / Gcd(dim.window_dilation, dim.base_dilation);
    const ptrdiff_t step =
        Signed(tap_period * dim.window_dilation / dim.base_dilation * input_stride);
    phase.depth.loops[i] = {DivideUp(dim.window - first, tap_period), dim.reversed ? -step : step,
                            tap_period * dim.kernel_stride};
    if (first == dim.window) return;
    const ptrdiff_t start = copies_input_ ? SpanRead(dim).begin : 0;
    phase.input_origin +=
        (position(first) / Signed(dim.base_dilation) - start) * Signed(input_stride);
    phase.kernel_origin += first * dim.kernel_stride;
  }

  ConvShape shape_;
  bool copies_input_ = false, keeps_planes_ = false;
  KernelSplit transposed_kernel_;
};

// Offsets into the shared scratch, in bytes. The copy of the input comes first, and that of the
// kernel lies in the same place in every phase.
struct ScratchLayout {
  size_t kernel, row_offsets, depth_offsets, weights, staged, end;
};

constexpr ScratchLayout LayOutScratch(const Geometry& geometry, const Phase& phase,
                                      size_t lane_bytes) {
  size_t end = 0;
  const auto take = [&end](size_t bytes) {
    const size_t begin = end;
    end += RoundUp(bytes, kLineBytes);
    return begin;
  };
  const size_t pixels = phase.pixels.Count(), depth = phase.depth.Count();
  const size_t row_bytes = geometry.OutputFeatures() * lane_bytes;
  take(geometry.CopiedElements() * lane_bytes);
  const KernelSplit& kernel = geometry.TransposedKernel();
  const bool gathers_weights =
      !geometry.shape().kernel_is_packed && !phase.depth.HasOneOtherStride();
  return {take(kernel.outer * kernel.inner * row_bytes),
          take(pixels * sizeof(size_t)),
          take(depth * sizeof(size_t)),
          take(gathers_weights ? depth * row_bytes : 0),
          take(geometry.StagesOutput() ? pixels * row_bytes : 0),
          end};
}

constexpr bool HasNoOutput(const ConvShape& shape) {
  size_t elements = shape.batch * shape.groups * shape.output_features;
  for (const ConvDimension& dim : shape.spatial) elements *= dim.output;
  return elements == 0;
}

}  // namespace conv_geometry

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CONV_GEOMETRY_H_
