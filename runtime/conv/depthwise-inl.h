// Convolves each feature with a window of its own. Vectors run along the features. A few pixels of
// a row are summed in registers, so that each input is loaded once for all the taps that meet it.
#if defined(HLO2CPP_RUNTIME_CONV_DEPTHWISE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_CONV_DEPTHWISE_INL_H_
#undef HLO2CPP_RUNTIME_CONV_DEPTHWISE_INL_H_
#else
#define HLO2CPP_RUNTIME_CONV_DEPTHWISE_INL_H_
#endif

#include <cstddef>
#include <type_traits>
#include <utility>

#include "runtime/arithmetic.h"
#include "runtime/conv/plan.h"
#include "runtime/conv/shape.h"
#include "runtime/gemm/lanes-inl.h"
#include "runtime/gemm/partition.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace depthwise {

using namespace conv_geometry;  // NOLINT(google-build-using-namespace)

// Vectors may be sizeless and so cannot form arrays. This picks one of several named ones.
template <size_t kIndex, typename V, typename... Rest>
HWY_INLINE V& Nth(V& first, Rest&... rest) {
  if constexpr (kIndex == 0) {
    return first;
  } else {
    return Nth<kIndex - 1>(rest...);
  }
}

template <typename Body, size_t... kIndices>
HWY_INLINE void ForEach(std::index_sequence<kIndices...> /*indices*/, const Body& body) {
  (body(std::integral_constant<size_t, kIndices>()), ...);
}

// kPixels outputs of a row, from `first` on, with all of their features.
template <size_t kPixels, size_t kTaps, size_t kStride, typename TInput, typename T>
HWY_NOINLINE void ConvolvePixels(const ConvShape& shape, const TInput* image, const T* kernel,
                                 size_t row, size_t first, T* output) {
  constexpr size_t kColumns = (kPixels - 1) * kStride + kTaps;
  using Pixels = std::make_index_sequence<kPixels>;
  const gemm::WideTag<T> d;
  using V = hn::Vec<decltype(d)>;
  const ConvDimension down = shape.spatial[0], across = shape.spatial[1];
  const size_t features = shape.groups;
  const auto is_padding = [&](size_t y) {
    return static_cast<size_t>(Position(down, row, y)) >= down.input;
  };
  Range ys{0, down.window};
  while (ys.size() > 0 && is_padding(ys.begin)) ++ys.begin;
  while (ys.size() > 0 && is_padding(ys.end - 1)) --ys.end;
  const size_t top = static_cast<size_t>(Position(down, row, ys.begin)) * down.input_stride;

  // The taps from `x` on, of each row of the window. Only if it `clips` may some columns be
  // padding.
  const auto add_taps = [&](auto clips, size_t x, size_t feature,
                            auto&... sums) HLO2CPP_INLINE_LAMBDA {
    const auto start = static_cast<size_t>(Position(across, first, x));
    const T* weights = kernel + ys.begin * down.kernel_stride + x * across.kernel_stride + feature;
    size_t line = top + start * across.input_stride + feature;
    for (size_t y = ys.size(); y > 0; --y) {
      V w0 = hn::Zero(d), w1 = w0, w2 = w0, w3 = w0, w4 = w0, w5 = w0, w6 = w0;
      ForEach(std::make_index_sequence<kTaps>(), [&](auto tap) HLO2CPP_INLINE_LAMBDA {
        Nth<tap>(w0, w1, w2, w3, w4, w5, w6) =
            InRegister(hn::LoadU(d, weights + tap * across.kernel_stride));
      });
      ForEach(std::make_index_sequence<kColumns>(), [&](auto column) HLO2CPP_INLINE_LAMBDA {
        constexpr size_t kColumn = column;
        if (clips && HWY_UNLIKELY(start + kColumn >= across.input)) return;
        const V input =
            InRegister(gemm::LoadWidened(d, image + (line + kColumn * across.input_stride)));
        ForEach(Pixels(), [&](auto pixel) HLO2CPP_INLINE_LAMBDA {
          constexpr size_t kTap = kColumn - pixel * kStride;
          if constexpr (kTap < kTaps) {
            V& sum = Nth<pixel>(sums...);
            sum = gemm::AddProduct(d, input, Nth<kTap>(w0, w1, w2, w3, w4, w5, w6), sum);
          }
        });
      });
      weights += down.kernel_stride;
      line += down.window_dilation * down.input_stride;
    }
  };
  const auto run = [&](auto clips) HLO2CPP_INLINE_LAMBDA {
    for (size_t next = 0; next < features; next += hn::Lanes(d)) {
      const size_t feature = Min(next, features - hn::Lanes(d));  // The last overlaps.
      V s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
      for (size_t x = 0; x < across.window; x += kTaps)
        add_taps(clips, x, feature, s0, s1, s2, s3, s4, s5, s6, s7);
      ForEach(Pixels(), [&](auto pixel) HLO2CPP_INLINE_LAMBDA {
        hn::StoreU(Nth<pixel>(s0, s1, s2, s3, s4, s5, s6, s7), d,
                   output + pixel * features + feature);
      });
    }
  };
  const bool is_inside =
      Position(across, first, 0) >= 0 &&
      Position(across, first + kPixels - 1, across.window - 1) < Signed(across.input);
  is_inside ? run(std::false_type()) : run(std::true_type());
}

// The shape's second dimension is the one along the rows, which have at least kPixels.
template <size_t kPixels, size_t kTaps, size_t kStride, typename TInput, typename T>
void ConvolveRows(const Workers& workers, const ConvShape& shape, const TInput* input,
                  const T* kernel, T* output, GemmEpilogue epilogue) {
  const size_t height = shape.spatial[0].output, width = shape.spatial[1].output;
  const size_t features = shape.groups, taps = shape.spatial[0].window * shape.spatial[1].window;
  // A row is cut into pieces that stay in L1 for the epilogue. The last takes in a short remainder.
  const size_t piece =
      kPixels * DivideUp(tiling::kLeastL1Bytes / 8, kPixels * features * sizeof(T));
  const size_t pieces = Max(width / piece, 1);
  const auto run = [&](const tiling::Region& region, std::byte* /*scratch*/) HWY_ATTR {
    for (size_t task = region.batches.begin; task < region.batches.end; ++task) {
      const size_t line = task / pieces, begin = task % pieces * piece;
      const size_t end = task % pieces + 1 == pieces ? width : begin + piece;
      for (size_t next = begin; next < end; next += kPixels) {
        const size_t first = Min(next, end - kPixels);
        ConvolvePixels<kPixels, kTaps, kStride>(shape, input + line / height * shape.input.batch,
                                                kernel, line % height, first,
                                                output + (line * width + first) * features);
      }
      epilogue(0, line * width + begin, line * width + end, 0, features);
    }
  };
  tiling::ForEachRegion(workers, shape.batch * height * pieces, {1, 1}, {1, 1},
                        Min(piece, width) * features * taps / 8, run);
}

}  // namespace depthwise

// The shape IsDepthwise, and the first three arguments are its DepthwiseTile. The kernel is dense,
// with its features last. Padding is left out of the sums.
template <size_t kPixels, size_t kTaps, size_t kStride, typename TInput, typename T>
void ConvolveDepthwise(const Workers& workers, ConvShape shape, const TInput* input,
                       const T* kernel, T* output, std::byte* /*shared_scratch*/,
                       GemmEpilogue epilogue = {}) {
  if (DepthwiseTile::AcrossIn(shape) == 0) std::swap(shape.spatial[0], shape.spatial[1]);
  depthwise::ConvolveRows<kPixels, kTaps, kStride>(workers, shape, input, kernel, output, epilogue);
}

// Likewise, where the template's arguments are those of a larger image.
template <size_t kPixels, size_t kTaps, size_t kStride, size_t kAcross, typename TInput, typename T>
void ConvolveDepthwiseUpTo(const Workers& workers, ConvShape shape, const TInput* input,
                           const T* kernel, T* output, std::byte* /*shared_scratch*/,
                           GemmEpilogue epilogue = {}) {
  if (conv_geometry::HasNoOutput(shape)) return;
  if (kAcross == 0) std::swap(shape.spatial[0], shape.spatial[1]);
  const auto convolve = shape.spatial[1].output >= kPixels
                            ? depthwise::ConvolveRows<kPixels, kTaps, kStride, TInput, T>
                            : depthwise::ConvolveRows<1, kTaps, kStride, TInput, T>;
  convolve(workers, shape, input, kernel, output, epilogue);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_CONV_DEPTHWISE_INL_H_
