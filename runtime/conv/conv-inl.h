// Convolution as an implicit matrix product. No patch is ever copied: the micro-kernel finds each
// input by adding the offset of its pixel to the offset of its tap and feature.
#if defined(HLO2CPP_RUNTIME_CONV_CONV_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_CONV_CONV_INL_H_
#undef HLO2CPP_RUNTIME_CONV_CONV_INL_H_
#else
#define HLO2CPP_RUNTIME_CONV_CONV_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/conv/geometry.h"
#include "runtime/conv/plan.h"
#include "runtime/conv/shape.h"
#include "runtime/gemm/block_loops-inl.h"
#include "runtime/gemm/dot_products-inl.h"
#include "runtime/gemm/narrow/matrix-inl.h"
#include "runtime/gemm/narrow/rules-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace conv {

using namespace conv_geometry;  // NOLINT(google-build-using-namespace)
using gemm::Operand;

template <typename Rule>
struct Indexed : Rule {
  static HWY_INLINE size_t Offset(const size_t* a_offsets, size_t step) { return a_offsets[step]; }
};

template <typename T>
struct IndexedGroupRule : gemm::GroupRule<T> {
  static HWY_INLINE size_t Offset(const size_t* a_offsets, size_t step) {
    return a_offsets[step * gemm::GroupRule<T>::kGroup];
  }
};

template <typename T>
void MultiplyAsDots(const Workers& workers, const gemm::BlockedProduct<T>& product) {
  gemm::MultiplyDots<T>(
      workers, {product.shape, product.b, product.a,
                gemm::kTilesOfHeight<IndexedGroupRule<T>, kTileRows>, /*few_are_rows=*/false,
                product.c, product.epilogue, product.row_offsets, product.depth_offsets});
}

// Calls body(index) for each index below `count`. A call moves about `elements`.
template <typename Body>
void ForEachIndex(const Workers& workers, size_t count, size_t elements, const Body& body) {
  if (count == 0) return;
  ForEachRegion(workers, count, {1, 1}, {1, 1}, elements, [&](const Region& region, std::byte*) {
    for (size_t index = region.batches.begin; index < region.batches.end; ++index) body(index);
  });
}

// Lists where the nest's steps lie in the input, from the lowest. Returns the first step's offset.
inline size_t ListInputOffsets(const Nest& nest, size_t* offsets) {
  if (nest.Count() == 0) return 0;
  ptrdiff_t first = 0;
  for (const Loop& loop : nest.loops) {
    if (loop.input_stride < 0) first -= loop.input_stride * Signed(loop.count - 1);
  }
  const Loop inner = nest.inner();
  for (size_t run = 0; run < nest.Runs(); ++run) {
    const ptrdiff_t start = first + nest.RunOffset(run, &Loop::input_stride);
    for (size_t i = 0; i < inner.count; ++i) {
      *offsets++ = static_cast<size_t>(start + Signed(i) * inner.input_stride);
    }
  }
  return static_cast<size_t>(first);
}

// Packs the weights of one phase, a run of its depth at a time.
template <typename T, typename TKernel>
void PackPhase(const ConvShape& shape, const Phase& phase, const GemmShape& product,
               const TKernel* kernel, T* packed) {
  const Loop inner = phase.depth.inner();
  const size_t block_depth = PackedDepth(gemm::kTuning, product.k, sizeof(T));
  for (size_t step = 0; step < product.k;) {
    const Range depth = Range{0, product.k}.Block(step / block_depth * block_depth, block_depth);
    const Range rows = Range{0, inner.count}.Block(step % inner.count, depth.end - step);
    const auto run = Operand<T>::Of(
        kernel + phase.kernel_origin +
            phase.depth.RunOffset(step / inner.count, &Loop::other_stride),
        product.n * shape.kernel.output_feature, inner.other_stride, shape.kernel.output_feature);
    for (size_t group = 0; group < product.batch; ++group) {
      const size_t panels = gemm::PrepackedOffset<T>(product, {group, depth, {}}, depth.size());
      gemm::PackRows(run, {group, rows, {0, product.n}}, step - depth.begin, depth.size(),
                     packed + panels);
    }
    step += rows.size();
  }
}

// How a convolution of some types multiplies.
template <typename T>
struct Method {
  using Multiplier = void (*)(const Workers&, const gemm::BlockedProduct<T>&);

  gemm::MicroKernel<T> micro_kernel;
  const gemm::TileFunction<T>* packing_tiles = nullptr;  // For the kernel's elements.
  Multiplier as_dots = nullptr;                          // Only if the shape suits dot products.
  gemm::NarrowPanels<T> narrow_kernel = {};
  uint8_t padding = 0;  // Each byte of a zero of the input, once it is packed.
};

// Operands are indexed by element, through their batch stride of 1. The shape counts the input's
// features in lanes.
template <typename T>
class Convolution {
 public:
  Convolution(const Workers& workers, const ConvShape& shape, const Operand<T>& input,
              const Operand<T>& kernel, const Method<T>& method, T* output, std::byte* scratch,
              GemmEpilogue epilogue)
      : workers_(workers),
        geometry_(shape, input.holds_lanes),
        shape_(geometry_.shape()),
        input_(input),
        kernel_(kernel),
        method_(method),
        output_(output),
        scratch_(scratch),
        epilogue_(epilogue) {}

  HWY_NOINLINE void Run() {
    if (geometry_.CopiesInput()) CopyInput();
    if (geometry_.TransposedKernel().outer > 0) TransposeKernel();
    const T* packed = shape_.kernel_is_packed ? reinterpret_cast<const T*>(kernel_.data) : nullptr;
    for (size_t index = 0; index < geometry_.Phases(); ++index) {
      const Phase phase = geometry_.GetPhase(index);
      Multiply(phase, packed);
      if (packed != nullptr) packed += PackedPhaseElements(geometry_.ProductOf(phase), sizeof(T));
    }
    if (epilogue_.function != nullptr && !BlocksSuitEpilogue()) RunEpilogueAfterwards();
  }

 private:
  template <typename Element>
  Element* Scratch(size_t offset) const {
    return reinterpret_cast<Element*>(scratch_ + offset);
  }

  // A line at a time, along the innermost spatial dimension.
  void CopyInput() const {
    if (geometry_.CopiedElements() == 0) return;
    const size_t planes = geometry_.KeepsPlanes() ? geometry_.InputFeatures() : 1;
    const size_t features = geometry_.InputFeatures() / planes;
    const ConvDimension& inner = shape_.spatial[kRank - 1];
    const Span span = SpanRead(inner);
    const Span real{HWY_MAX(span.begin, 0), HWY_MIN(span.end, Signed(inner.input))};
    const size_t length = span.size() * features;
    ForEachIndex(workers_, geometry_.CopiedElements() / length, length, [&](size_t line) {
      T* target = Scratch<T>(0) + line * length;
      size_t source = 0;
      bool inside = real.size() > 0;
      for (size_t i = kRank - 1; i-- > 0;) {
        const ConvDimension& dim = shape_.spatial[i];
        const Span outer = SpanRead(dim);
        const auto index = static_cast<size_t>(outer.begin + Signed(line % outer.size()));
        inside = inside && index < dim.input;
        source += index * dim.input_stride;
        line /= outer.size();
      }
      const size_t begin = inside ? static_cast<size_t>(real.begin - span.begin) * features : 0;
      const size_t end = inside ? begin + real.size() * features : 0;
      std::memset(target, method_.padding, begin * sizeof(T));
      std::memset(target + end, method_.padding, (length - end) * sizeof(T));
      if (!inside) return;
      source += line / planes * shape_.input.batch + line % planes * shape_.input.feature +
                static_cast<size_t>(real.begin) * inner.input_stride;
      input_.pack(input_.At(source, 0, 0),
                  {features * method_.micro_kernel.depth_per_lane, shape_.input.feature, 1},
                  {real.size(), inner.input_stride, features}, target + begin);
    });
  }

  // From here on, the copy stands in for the kernel.
  void TransposeKernel() {
    constexpr size_t kStrip = 64;  // Rows of the copy that one worker writes.
    const size_t inner = geometry_.TransposedKernel().inner, strips = DivideUp(inner, kStrip);
    const size_t features = geometry_.OutputFeatures();
    T* copy = Scratch<T>(LayOutScratch(geometry_, Phase{}, sizeof(T)).kernel);
    ForEachIndex(workers_, geometry_.TransposedKernel().outer * strips,
                 Min(inner, kStrip) * features, [&](size_t index) {
                   const size_t matrix = index / strips * features * inner;
                   const Range rows = Range{0, inner}.Block(index % strips * kStrip, kStrip);
                   kernel_.pack(kernel_.At(matrix + rows.begin, 0, 0), {rows.size(), 1, features},
                                {features, inner, 1}, copy + matrix + rows.begin * features);
                 });
    kernel_ = Operand<T>::Of(copy, 1, 0, 0);
    method_.packing_tiles = nullptr;
  }

  // The phase's weights as a matrix for each group: in place if they are evenly strided.
  Operand<T> Weights(const Phase& phase, T* gathered) const {
    const size_t feature_stride = shape_.kernel.output_feature;
    const Loop inner = phase.depth.inner();
    if (phase.depth.HasOneOtherStride() || phase.depth.Count() == 0) {
      return {static_cast<const std::byte*>(kernel_.At(phase.kernel_origin, 0, 0)),
              kernel_.element_bytes,
              shape_.output_features * feature_stride,
              inner.other_stride,
              feature_stride,
              kernel_.pack,
              kernel_.holds_lanes};
    }
    const size_t features = geometry_.OutputFeatures();
    ForEachIndex(workers_, phase.depth.Runs(), inner.count * features, [&](size_t run) {
      const size_t source = phase.kernel_origin + phase.depth.RunOffset(run, &Loop::other_stride);
      kernel_.pack(kernel_.At(source, 0, 0), {inner.count, inner.other_stride, features},
                   {features, feature_stride, 1}, gathered + run * inner.count * features);
    });
    return Operand<T>::Of(gathered, shape_.output_features, features, 1);
  }

  void Multiply(const Phase& phase, const T* packed) const {
    const ScratchLayout layout = LayOutScratch(geometry_, phase, sizeof(T));
    size_t* row_offsets = Scratch<size_t>(layout.row_offsets);
    size_t* depth_offsets = Scratch<size_t>(layout.depth_offsets);
    ListInputOffsets(phase.pixels, row_offsets);
    const size_t first_step = ListInputOffsets(phase.depth, depth_offsets);
    const T* input =
        geometry_.CopiesInput() ? Scratch<T>(0) : static_cast<const T*>(input_.At(0, 0, 0));
    T* sums = geometry_.StagesOutput() ? Scratch<T>(layout.staged) : output_;

    const auto finish = [&](size_t group, size_t top, size_t bottom, size_t left, size_t right) {
      const size_t first = group * shape_.output_features;
      FinishBlock(phase, sums, {top, bottom}, {first + left, first + right});
    };
    GemmShape product = geometry_.ProductOf(phase);
    product.k *= method_.micro_kernel.depth_per_lane;
    const auto multiply = StrategyFor(shape_, product) == GemmStrategy::kDotProducts
                              ? method_.as_dots
                              : &gemm::MultiplyBlocked<T>;
    multiply(workers_,
             {product,
              Operand<T>::Of(input + (phase.input_origin - Signed(first_step)), phase.group_stride,
                             0, 0),
              shape_.kernel_is_packed ? kernel_ : Weights(phase, Scratch<T>(layout.weights)), sums,
              finish, method_.micro_kernel,
              phase.depth.HasOneOtherStride() ? method_.packing_tiles : nullptr, row_offsets,
              depth_offsets, packed, method_.narrow_kernel});
  }

  void FinishBlock(const Phase& phase, const T* sums, Range pixels, Range features) const {
    if (geometry_.StagesOutput()) {
      const Loop inner = phase.pixels.inner();
      const size_t row_stride = geometry_.OutputFeatures();
      const size_t feature_stride = geometry_.OutputFeatureStride();
      T* origin = output_ + phase.output_origin + features.begin * feature_stride;
      for (size_t pixel = pixels.begin; pixel < pixels.end;) {
        const size_t run = pixel / inner.count, along = pixel % inner.count;
        const size_t count = Min(inner.count - along, pixels.end - pixel);
        gemm::Copy<T>(
            sums + pixel * row_stride + features.begin, {count, row_stride, inner.other_stride},
            {features.size(), 1, feature_stride},
            origin + phase.pixels.RunOffset(run, &Loop::other_stride) + along * inner.other_stride);
        pixel += count;
      }
    }
    if (!BlocksSuitEpilogue()) return;
    const Range rows = geometry_.FeaturesFirst() ? features : pixels;
    const Range columns = geometry_.FeaturesFirst() ? pixels : features;
    epilogue_(0, rows.begin, rows.end, columns.begin, columns.end);
  }

  // Whether a block of the product is a block of the output that starts at a multiple of 16.
  bool BlocksSuitEpilogue() const {
    if (geometry_.Phases() > 1) return false;
    if (geometry_.FeaturesFirst()) return shape_.batch == 1;
    return shape_.groups == 1 || shape_.output_features % 16 == 0;
  }

  void RunEpilogueAfterwards() const {
    constexpr size_t kBlockElements = 8192;
    const bool by_image = geometry_.FeaturesFirst();
    const size_t pixels = geometry_.PixelsPerImage(), features = geometry_.OutputFeatures();
    const size_t rows = by_image ? features : shape_.batch * pixels;
    const size_t columns = by_image ? pixels : features;
    const size_t block_rows = DivideUp(kBlockElements, columns);
    const size_t blocks = DivideUp(rows, block_rows);
    ForEachIndex(
        workers_, (by_image ? shape_.batch : 1) * blocks, kBlockElements, [&](size_t index) {
          const Range block = Range{0, rows}.Block(index % blocks * block_rows, block_rows);
          epilogue_(index / blocks, block.begin, block.end, 0, columns);
        });
  }

  const Workers& workers_;
  const Geometry geometry_;
  const ConvShape& shape_;
  const Operand<T> input_;
  Operand<T> kernel_;
  Method<T> method_;
  T* const output_;
  std::byte* const scratch_;
  const GemmEpilogue epilogue_;
};

}  // namespace conv

// Packs `kernel` for convolutions with this window and output size, on any batch, on this target.
// `kernel_is_packed` must be set. `packed` holds PackedKernelElements and is aligned to 64 bytes.
// Pass it as the kernel.
template <typename TKernel, typename TOutput>
void PackConvKernel(const Workers& /*workers*/, const ConvShape& shape, const TKernel* kernel,
                    TOutput* packed, std::byte* /*shared_scratch*/) {
  if (conv_geometry::HasNoOutput(shape)) return;
  std::memset(packed, 0, PackedKernelElements(shape, sizeof(TOutput)) * sizeof(TOutput));
  const conv_geometry::Geometry geometry(shape, /*holds_lanes=*/true);
  for (size_t index = 0; index < geometry.Phases(); ++index) {
    const conv_geometry::Phase phase = geometry.GetPhase(index);
    const GemmShape product = geometry.ProductOf(phase);
    conv::PackPhase(shape, phase, product, kernel, packed);
    packed += PackedPhaseElements(product, sizeof(TOutput));
  }
}

// Overwrites `output` with the convolution, summed in TOutput. The types are as for Gemm, and
// ConvScratch gives the scratch that is needed. Padding is multiplied like any other input; the
// zeros of base dilation are not.
template <typename TInput, typename TKernel, typename TOutput>
HWY_INLINE void Convolve(const Workers& workers, const ConvShape& shape, const TInput* input,
                         const TKernel* kernel, TOutput* output, std::byte* shared_scratch,
                         GemmEpilogue epilogue = {}) {
  static_assert(sizeof(TInput) < sizeof(TOutput) || std::is_same_v<TInput, TOutput>);
  if (conv_geometry::HasNoOutput(shape)) return;
  using Operand = gemm::Operand<TOutput>;
  // Given a constant shape, the kernels for dot products are compiled only if they are needed.
  const auto as_dots =
      conv_geometry::SuitsDotProducts(shape) ? &conv::MultiplyAsDots<TOutput> : nullptr;
  using Rule = conv::Indexed<gemm::PlainRule<TOutput>>;
  const conv::Method<TOutput> method{gemm::MicroKernel<TOutput>::template Of<Rule>(),
                                     gemm::kPackingTiles<Rule, TKernel>, as_dots};
  conv::Convolution<TOutput>(workers, shape, Operand::Of(input, 1, 0, 0),
                             Operand::Of(kernel, 1, 0, 0), method, output, shared_scratch, epilogue)
      .Run();
}

// Here the shape SuitsNarrowKernel, and `kernel_is_packed` is set. The matrix has a row for each
// tap and input feature, in that order.
template <typename Dots = gemm::NativeDots, typename TInput, typename TKernel, typename TOutput>
void Convolve(const Workers& workers, ConvShape shape, const TInput* input,
              NarrowWeights<TKernel> kernel, TOutput* output, std::byte* shared_scratch,
              GemmEpilogue epilogue = {}) {
  if (conv_geometry::HasNoOutput(shape)) return;
  size_t depth = shape.input_features;
  for (const ConvDimension& dim : shape.spatial) depth *= dim.window;
  gemm::WithRule<TInput, TKernel, TOutput, Dots>([&](auto rule) HWY_ATTR {
    using Rule = conv::Indexed<decltype(rule)>;
    const conv::Method<TOutput> method{
        gemm::MicroKernel<TOutput>::template Of<Rule>(), nullptr, nullptr,
        gemm::PanelsFor<Rule>(kernel, depth, shape.output_features), Rule::kFlip & 0xFF};
    shape.input_features /= Rule::kDepthPerLane;
    conv::Convolution<TOutput>(workers, shape, gemm::OperandFor<Rule, Rule::kFlip>(input, 1, 0, 0),
                               {}, method, output, shared_scratch, epilogue)
        .Run();
  });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_CONV_CONV_INL_H_
