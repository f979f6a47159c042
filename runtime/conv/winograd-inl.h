// Winograd's F(2x2, 3x3), as in Lavin and Gray (2015): 16 products give four outputs, in place
// of 36. Its sums are a ninth as long, which makes up for the rounding of its transforms. Larger
// patches would round much more.
//
// It cancels terms that a direct sum never has. So the direct sum is taken if an input or a weight
// is huge or not finite, or if a tap is zero, as in a mask or a stencil, whose input must not
// count.
#if defined(HLO2CPP_RUNTIME_CONV_WINOGRAD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_CONV_WINOGRAD_INL_H_
#undef HLO2CPP_RUNTIME_CONV_WINOGRAD_INL_H_
#else
#define HLO2CPP_RUNTIME_CONV_WINOGRAD_INL_H_
#endif

#include <cmath>
#include <cstddef>
#include <cstring>

#include "runtime/arithmetic.h"
#include "runtime/conv/conv-inl.h"
#include "runtime/conv/winograd_plan.h"
#include "runtime/gemm/blocked-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace winograd {

using namespace conv_geometry;  // NOLINT(google-build-using-namespace)
using D = gemm::WideTag<float>;
using V = hn::Vec<D>;

inline constexpr size_t kTerms = WinogradLayout::kTerms, kColumns = WinogradLayout::kColumns;
inline constexpr size_t kDepth = WinogradLayout::kDepth;
inline constexpr float kHuge = 0x1p48F;  // No sum of products of smaller numbers overflows.

// Where the block of transformed weights lies that starts at this one of `depth` input features.
inline size_t WeightsAt(size_t depth, size_t input, Range outputs) {
  return kTerms * (depth * outputs.begin + input * outputs.size());
}

// Writes the terms of one window, kColumns apart, and returns whether they may be used.
template <typename TKernel>
bool TransformWindow(const ConvShape& shape, const TKernel* window, float* terms) {
  const auto spread = [](const double(&taps)[3], size_t i) {
    const double ends = taps[0] + taps[2];
    return i == 0 ? taps[0] : i == 3 ? taps[2] : (i == 1 ? ends + taps[1] : ends - taps[1]) / 2;
  };
  double taps[3][3];
  size_t zeros = 0;
  bool is_moderate = true;
  for (size_t i = 0; i < 9; ++i) {
    const TKernel* tap =
        window + i / 3 * shape.spatial[0].kernel_stride + i % 3 * shape.spatial[1].kernel_stride;
    const float weight = hn::GetLane(gemm::LoadWidened(gemm::SingleTag<float>(), tap));
    taps[i / 3][i % 3] = weight;
    zeros += weight == 0 ? 1 : 0;
    is_moderate = is_moderate && std::abs(weight) < kHuge;
  }
  for (size_t x = 0; x < 4; ++x) {
    const double column[3] = {spread(taps[0], x), spread(taps[1], x), spread(taps[2], x)};
    for (size_t y = 0; y < 4; ++y)
      terms[(4 * y + x) * kColumns] = static_cast<float>(spread(column, y));
  }
  return is_moderate && zeros % 9 == 0;
}

template <typename TInput>
HWY_NOINLINE bool IsModerate(const ConvShape& shape, const TInput* input) {
  const D d;
  const ConvDimension &down = shape.spatial[0], &across = shape.spatial[1];
  auto is_moderate = hn::FirstN(d, hn::Lanes(d));
  for (size_t line = 0; line < shape.batch * down.input; ++line) {
    const TInput* pixel =
        input + line / down.input * shape.input.batch + line % down.input * down.input_stride;
    for (size_t x = 0; x < across.input; ++x, pixel += across.input_stride) {
      for (size_t i = 0; i < shape.input_features; i += hn::Lanes(d))
        is_moderate = hn::And(is_moderate,
                              hn::Lt(hn::Abs(gemm::LoadWidened(d, pixel + i)), hn::Set(d, kHuge)));
    }
  }
  return hn::AllTrue(d, is_moderate);
}

// One worker's part. Patches are numbered along the rows of each image in turn.
template <typename TInput>
class PatchLoops {
 public:
  PatchLoops(const ConvShape& shape, const WinogradLayout& layout, const TInput* input,
             const float* weights, float* output, GemmEpilogue epilogue, std::byte* scratch)
      : shape_(shape),
        layout_(layout),
        down_(DivideUp(shape.spatial[0].output, 2)),
        across_(DivideUp(shape.spatial[1].output, 2)),
        input_(input),
        weights_(weights),
        output_(output),
        epilogue_(epilogue),
        scratch_(reinterpret_cast<float*>(scratch)) {}

  HWY_NOINLINE void Run(Range patches, Range features) const {
    const size_t depth = shape_.input_features;
    const Workers alone(reinterpret_cast<std::byte*>(scratch_ + layout_.products));
    std::memset(scratch_ + layout_.zeros, 0, depth * sizeof(float));
    const size_t size = EvenBlock(patches.size(), layout_.patches, kTileRows);
    for (size_t first = patches.begin; first < patches.end; first += size) {
      const Range block = patches.Block(first, size);
      for (size_t i = 0; i < block.size(); ++i) TransformInput(first + i, scratch_ + i * depth);
      for (size_t feature = features.begin; feature < features.end; feature += kColumns) {
        const Range columns = features.Block(feature, kColumns);
        for (size_t input = 0; input < depth; input += kDepth) {
          GemmShape product =
              layout_.Product(block.size(), Min(kDepth, depth - input), columns.size());
          product.accumulates = input > 0;
          Gemm<GemmStrategy::kBlocked>(alone, product, static_cast<const float*>(scratch_ + input),
                                       Packed(weights_ + WeightsAt(depth, input, columns)),
                                       scratch_ + layout_.sums, nullptr);
        }
        Finish(block, columns);
      }
    }
  }

 private:
  HWY_INLINE void TransformInput(size_t patch, float* terms) const {
    const ConvDimension &down = shape_.spatial[0], &across = shape_.spatial[1];
    const TInput* image = input_ + patch / across_ / down_ * shape_.input.batch;
    const TInput* pixels[4][4];
    for (size_t i = 0; i < kTerms; ++i) {
      const auto y = static_cast<size_t>(Position(down, patch / across_ % down_ * 2, i / 4));
      const auto x = static_cast<size_t>(Position(across, patch % across_ * 2, i % 4));
      pixels[i / 4][i % 4] = y < down.input && x < across.input
                                 ? image + y * down.input_stride + x * across.input_stride
                                 : reinterpret_cast<const TInput*>(scratch_ + layout_.zeros);
    }
    TransformRow</*kAdds=*/false>(pixels[0], pixels[2], terms);
    TransformRow</*kAdds=*/true>(pixels[1], pixels[2], terms + 4 * layout_.input_term);
    TransformRow</*kAdds=*/false>(pixels[2], pixels[1], terms + 8 * layout_.input_term);
    TransformRow</*kAdds=*/false>(pixels[1], pixels[3], terms + 12 * layout_.input_term);
  }

  // Four terms, from the sum or the difference of two rows of pixels.
  template <bool kAdds>
  HWY_INLINE void TransformRow(const TInput* const* first, const TInput* const* second,
                               float* terms) const {
    const D d;
    const size_t stride = layout_.input_term, depth = shape_.input_features;
    const TInput *a0 = first[0], *a1 = first[1], *a2 = first[2], *a3 = first[3];
    const TInput *b0 = second[0], *b1 = second[1], *b2 = second[2], *b3 = second[3];
    for (size_t i = 0; i < depth; i += hn::Lanes(d)) {
      const auto join = [&](const TInput* a, const TInput* b) HLO2CPP_INLINE_LAMBDA {
        const V upper = gemm::LoadWidened(d, a + i), lower = gemm::LoadWidened(d, b + i);
        return kAdds ? hn::Add(upper, lower) : hn::Sub(upper, lower);
      };
      const V v0 = join(a0, b0), v1 = join(a1, b1), v2 = join(a2, b2), v3 = join(a3, b3);
      hn::Store(hn::Sub(v0, v2), d, terms + i);
      hn::Store(hn::Add(v1, v2), d, terms + stride + i);
      hn::Store(hn::Sub(v2, v1), d, terms + 2 * stride + i);
      hn::Store(hn::Sub(v1, v3), d, terms + 3 * stride + i);
    }
  }

  // The patches of one row at a time, whose outputs are two runs of pixels.
  HWY_INLINE void Finish(Range block, Range columns) const {
    const size_t height = shape_.spatial[0].output, width = shape_.spatial[1].output;
    for (size_t patch = block.begin; patch < block.end;) {
      const size_t line = patch / across_, y = line % down_ * 2;
      const size_t count = Min(block.end, (line + 1) * across_) - patch;
      const Range xs = Range{0, width}.Block(patch % across_ * 2, 2 * count);
      const float* sums = scratch_ + layout_.sums + (patch - block.begin) * kColumns;
      for (size_t row = 0; row < 2 && y + row < height; ++row) {
        const size_t first = (line / down_ * height + y + row) * width + xs.begin;
        float* output = output_ + first * shape_.output_features + columns.begin;
        row == 0 ? TransformOutputs</*kRow=*/0>(sums, xs.size(), columns.size(), output)
                 : TransformOutputs</*kRow=*/1>(sums, xs.size(), columns.size(), output);
        epilogue_(0, first, first + xs.size(), columns.begin, columns.end);
      }
      patch += count;
    }
  }

  template <size_t kRow>
  HWY_INLINE void TransformOutputs(const float* sums, size_t pixels, size_t columns,
                                   float* output) const {
    const D d;
    const size_t stride = layout_.sum_term, features = shape_.output_features;
    const auto join = [](size_t place, V v0, V v1, V v2) HLO2CPP_INLINE_LAMBDA {
      return place == 0 ? hn::Add(hn::Add(v0, v1), v2) : hn::Sub(hn::Sub(v0, v1), v2);
    };
    sums += 4 * kRow * stride;
    for (size_t x = 0; x < pixels; x += 2, sums += kColumns, output += 2 * features) {
      for (size_t i = 0; i < columns; i += hn::Lanes(d)) {
        const auto column = [&](size_t term) HLO2CPP_INLINE_LAMBDA {
          const float* top = sums + term * stride + i;
          return join(kRow, hn::Load(d, top), hn::Load(d, top + 4 * stride),
                      hn::Load(d, top + 8 * stride));
        };
        const V v1 = column(1), v2 = column(2);
        hn::StoreU(join(0, column(0), v1, v2), d, output + i);
        if (x + 1 < pixels) hn::StoreU(join(1, v1, v2, column(3)), d, output + features + i);
      }
    }
  }

  const ConvShape& shape_;
  const WinogradLayout& layout_;
  const size_t down_, across_;  // The patches of an image.
  const TInput* const input_;
  const float* const weights_;
  float* const output_;
  const GemmEpilogue epilogue_;
  float* const scratch_;
};

}  // namespace winograd

// As PackConvKernel, but `packed` holds WinogradLayout's `packed_size`.
template <typename TKernel>
void PackWinogradKernel(const Workers& workers, const ConvShape& shape, const TKernel* kernel,
                        float* packed, std::byte* shared_scratch) {
  using tiling::Range, winograd::kColumns, winograd::kDepth, winograd::kTerms;
  PackConvKernel(workers, shape, kernel, packed, shared_scratch);
  const WinogradLayout layout(shape);
  const Range inputs{0, shape.input_features}, outputs{0, shape.output_features};
  float terms[kTerms * kColumns];
  bool is_usable = true;
  for (size_t first = 0; first < outputs.end; first += kColumns) {
    const Range columns{0, outputs.Block(first, kColumns).size()};
    for (size_t input = 0; input < inputs.end; ++input) {
      for (size_t i = 0; i < columns.end; ++i) {
        is_usable &= winograd::TransformWindow(
            shape,
            kernel + input * shape.kernel.input_feature + (first + i) * shape.kernel.output_feature,
            terms + i);
      }
      const Range depth = inputs.Block(input / kDepth * kDepth, kDepth);
      float* block = packed + layout.transformed +
                     winograd::WeightsAt(inputs.end, depth.begin, outputs.Block(first, kColumns));
      for (size_t term = 0; term < kTerms; ++term) {
        gemm::PackRows(gemm::Operand<float>::Of(terms, kColumns, 0, 1), {term, {0, 1}, columns},
                       input - depth.begin, depth.size(),
                       block + term * depth.size() * columns.end);
      }
    }
  }
  packed[layout.verdict] = is_usable ? 1 : 0;
}

// As Convolve, for a shape that SuitsWinograd. WinogradScratch gives the scratch that is needed.
template <typename TInput>
void ConvolveWinograd(const Workers& workers, const ConvShape& shape, const TInput* input,
                      const float* packed, float* output, std::byte* shared_scratch,
                      GemmEpilogue epilogue = {}) {
  if (conv_geometry::HasNoOutput(shape)) return;
  const WinogradLayout layout(shape);
  if (packed[layout.verdict] == 0 || !winograd::IsModerate(shape, input))
    return Convolve(workers, shape, input, packed, output, shared_scratch, epilogue);
  const size_t patches =
      shape.batch * DivideUp(shape.spatial[0].output, 2) * DivideUp(shape.spatial[1].output, 2);
  tiling::ForEachRegion(
      workers, 1, {patches, tiling::kTileRows}, {shape.output_features, winograd::kColumns},
      winograd::kTerms * shape.input_features,
      [&](const tiling::Region& region, std::byte* scratch) {
        winograd::PatchLoops<TInput>(shape, layout, input, packed + layout.transformed, output,
                                     epilogue, scratch)
            .Run(region.rows, region.columns);
      });
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_CONV_WINOGRAD_INL_H_
