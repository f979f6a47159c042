#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/conv/conv_test.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h.
#include "hwy/aligned_allocator.h"
#include "runtime/conv/conv-inl.h"
#include "runtime/conv/plan.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

constexpr auto& kConvolveF32 = Convolve<float, float, float>;
constexpr auto& kConvolveNarrow = Convolve<BF16, int8_t, float>;

template <typename TInput, typename TKernel>
void ConvolvePacked(const Workers& workers, const ConvShape& shape, const TInput* input,
                    const TKernel* kernel, float* output, std::byte* scratch,
                    GemmEpilogue epilogue) {
  const auto packed = hwy::AllocateAligned<float>(PackedKernelElements(shape, 4) + 1);
  PackConvKernel(workers, shape, kernel, packed.get(), nullptr);
  Convolve(workers, shape, input, reinterpret_cast<const TKernel*>(packed.get()), output, scratch,
           epilogue);
}
constexpr auto& kConvolvePacked = ConvolvePacked<BF16, int8_t>;

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <algorithm>
#include <array>
#include <optional>

#include "tests/runtime/gemm/harness.h"

namespace hlo2cpp::runtime {

HWY_EXPORT(kConvolveF32);
HWY_EXPORT(kConvolveNarrow);
HWY_EXPORT(kConvolvePacked);

namespace {

struct Window {
  size_t input, size, stride = 1;
  ptrdiff_t low = 0, high = 0;
  size_t window_dilation = 1, base_dilation = 1;
  bool reversed = false;
};

// Major to minor. 0 is the input's batch or the kernel's output features, 1 the input features,
// and the spatial dimensions follow.
using Order = std::array<size_t, 5>;
constexpr Order kNhwc = {0, 2, 3, 4, 1}, kNchw = {0, 1, 2, 3, 4}, kHwio = {2, 3, 4, 1, 0};
constexpr Order kOihw = kNchw, kIohw = {1, 0, 2, 3, 4}, kHwoi = {2, 3, 4, 0, 1};

struct Case {
  size_t batch, groups, input_features, output_features;
  std::vector<Window> windows;
  Order input_order = kNhwc, kernel_order = kHwio;
  ConvLayout layout = ConvLayout::kFeaturesLast;
};

std::array<size_t, 5> DenseStrides(const std::array<size_t, 5>& sizes, const Order& order) {
  std::array<size_t, 5> strides{};
  size_t stride = 1;
  for (auto dim = order.rbegin(); dim != order.rend(); stride *= sizes[*dim++])
    strides[*dim] = stride;
  return strides;
}

ConvShape MakeShape(const Case& test) {
  ConvShape shape{test.batch, test.groups, test.input_features, test.output_features,
                  {},         {},          test.layout,         {}};
  for (size_t i = 0; i < test.windows.size(); ++i) {
    const Window& w = test.windows[i];
    const ptrdiff_t room = static_cast<ptrdiff_t>((w.input - 1) * w.base_dilation) + w.low +
                           w.high - static_cast<ptrdiff_t>((w.size - 1) * w.window_dilation);
    const size_t output = room < 0 ? 0 : static_cast<size_t>(room) / w.stride + 1;
    shape.spatial[i] = {w.input,           w.size,          output,    0, 0, w.stride, w.low,
                        w.window_dilation, w.base_dilation, w.reversed};
  }
  auto& [x, y, z] = shape.spatial;
  const auto input = DenseStrides(
      {test.batch, test.groups * test.input_features, x.input, y.input, z.input}, test.input_order);
  const auto kernel = DenseStrides(
      {test.groups * test.output_features, test.input_features, x.window, y.window, z.window},
      test.kernel_order);
  shape.input = {input[0], input[1]};
  shape.kernel = {kernel[1], kernel[0]};
  for (size_t i = 0; i < ConvShape::kRank; ++i) {
    shape.spatial[i].input_stride = input[2 + i];
    shape.spatial[i].kernel_stride = kernel[2 + i];
  }
  return shape;
}

size_t Volume(const ConvShape& shape, size_t ConvDimension::*size) {
  return shape.spatial[0].*size * shape.spatial[1].*size * shape.spatial[2].*size;
}
size_t InputSize(const ConvShape& s) {
  return s.batch * s.groups * s.input_features * Volume(s, &ConvDimension::input);
}
size_t KernelSize(const ConvShape& s) {
  return s.groups * s.output_features * s.input_features * Volume(s, &ConvDimension::window);
}
size_t OutputSize(const ConvShape& s) {
  return s.batch * s.groups * s.output_features * Volume(s, &ConvDimension::output);
}

// The offsets in the input and the kernel where a pixel meets a tap, unless it meets a zero.
std::optional<std::pair<size_t, size_t>> Meet(const ConvShape& shape, size_t pixel, size_t tap) {
  size_t input = 0, kernel = 0;
  for (size_t i = ConvShape::kRank; i-- > 0;) {
    const ConvDimension& dim = shape.spatial[i];
    const size_t along = tap % dim.window;
    const size_t at = pixel % dim.output * dim.window_stride + along * dim.window_dilation -
                      static_cast<size_t>(dim.padding_low);
    if (at % dim.base_dilation != 0 || at / dim.base_dilation >= dim.input) return std::nullopt;
    input += at / dim.base_dilation * dim.input_stride;
    kernel += (dim.reversed ? dim.window - 1 - along : along) * dim.kernel_stride;
    pixel /= dim.output;
    tap /= dim.window;
  }
  return std::pair(input, kernel);
}

std::vector<float> Reference(const ConvShape& shape, const std::vector<int>& input,
                             const std::vector<int>& kernel) {
  const size_t pixels = Volume(shape, &ConvDimension::output);
  const size_t features = shape.groups * shape.output_features;
  std::vector<float> output(OutputSize(shape));
  for (size_t row = 0; row < shape.batch * pixels; ++row) {
    const size_t image = row / pixels, pixel = row % pixels;
    for (size_t tap = 0; tap < Volume(shape, &ConvDimension::window); ++tap) {
      const auto offsets = Meet(shape, pixel, tap);
      for (size_t out = 0; offsets && out < features; ++out) {
        const size_t first = out / shape.output_features * shape.input_features;
        int sum = 0;
        for (size_t in = 0; in < shape.input_features; ++in) {
          sum += input[offsets->first + image * shape.input.batch +
                       (first + in) * shape.input.feature] *
                 kernel[offsets->second + in * shape.kernel.input_feature +
                        out * shape.kernel.output_feature];
        }
        const bool last = shape.output_layout == ConvLayout::kFeaturesLast;
        output[last ? row * features + out : (image * features + out) * pixels + pixel] +=
            static_cast<float>(sum);
      }
    }
  }
  return output;
}

// The epilogue adds one, so a block that it sees twice, never or too early comes out wrong.
template <typename TInput, typename TKernel, typename Function>
void ExpectExactWith(Function convolve, const ConvShape& shape, size_t worker_count) {
  const Guarded<TInput> input(InputSize(shape));
  const Guarded<TKernel> kernel(KernelSize(shape));
  const Guarded<float> output(OutputSize(shape));
  const std::vector<float> want = Reference(shape, FillWithWholeNumbers<float>(input, 1),
                                            FillWithWholeNumbers<float>(kernel, 2));
  const size_t features = shape.groups * shape.output_features;
  const size_t pixels = Volume(shape, &ConvDimension::output);
  const size_t columns = shape.output_layout == ConvLayout::kFeaturesLast ? features : pixels;
  const auto add_one = [&](size_t batch, size_t top, size_t bottom, size_t left, size_t right) {
    EXPECT_EQ(left % 16, 0U);
    for (size_t i = top; i < bottom; ++i) {
      for (size_t j = left; j < right; ++j)
        output[batch * features * pixels + i * columns + j] += 1;
    }
  };
  const FakeWorkers workers(worker_count, ConvScratch(shape, sizeof(TInput), 4));
  convolve(workers.get(), shape, input.data(), kernel.data(), output.data(), workers.shared(),
           add_one);
  for (size_t i = 0; i < want.size(); ++i) ASSERT_EQ(output[i], want[i] + 1) << "at " << i;
}

void ExpectExact(const Case& test) {
  ExpectExactWith<float, float>(HWY_DYNAMIC_DISPATCH(kConvolveF32), MakeShape(test), 3);
  ExpectExactWith<BF16, int8_t>(HWY_DYNAMIC_DISPATCH(kConvolveNarrow), MakeShape(test), 1);
  ConvShape packed = MakeShape(test);
  packed.kernel_is_packed = true;
  ExpectExactWith<BF16, int8_t>(HWY_DYNAMIC_DISPATCH(kConvolvePacked), packed, 2);
}

using ConvTest = OnEveryTarget;
INSTANTIATE_TEST_SUITE_P(Targets, ConvTest, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         NameOfTarget);

TEST_P(ConvTest, ALayerWithFeaturesLastIsExact) {
  ExpectExact({2, 1, 67, 70, {{13, 3, 1, 1, 1}, {11, 3, 1, 1, 1}}});
}

TEST_P(ConvTest, ALayerWithFeaturesFirstIsExact) {
  for (const size_t batch : {1, 2}) {
    ExpectExact({batch,
                 1,
                 37,
                 67,
                 {{13, 3, 1, 1, 1}, {19, 3, 1, 1, 1}},
                 kNchw,
                 kOihw,
                 ConvLayout::kFeaturesFirst});
  }
}

TEST_P(ConvTest, AStridedStemOfThreeChannelsIsExact) {
  ExpectExact({1, 1, 3, 64, {{45, 7, 2, 2, 3}, {39, 7, 2, 2, 3}}});
}

TEST_P(ConvTest, LargeWeightsOnFewPixelsAreExact) {
  ExpectExact({1, 1, 41, 300, {{5, 3, 1, 1, 1}, {7, 3, 1, 1, 1}}});
}

TEST_P(ConvTest, ATransposedConvolutionIsExact) {
  const Window window{9, 4, 1, 2, 2, 1, 2, true};
  ExpectExact({2, 1, 19, 33, {window, window}, kNhwc, kHwoi});
  for (const Order& kernel : {kOihw, kIohw}) {
    ExpectExact({1, 1, 19, 33, {window, window}, kNchw, kernel, ConvLayout::kFeaturesFirst});
  }
}

TEST_P(ConvTest, LayersWithFewOutputFeaturesAreExact) {
  const Window plain{23, 3, 1, 1, 1}, transposed{9, 4, 1, 2, 2, 1, 2, true};
  const Window with_empty_phases{5, 2, 1, 1, 1, 1, 3};
  for (const Window& window : {plain, transposed, with_empty_phases}) {
    ExpectExact({2, 3, 12, 5, {window, window}});
    ExpectExact({1, 1, 20, 3, {window, window}, kNchw, kOihw, ConvLayout::kFeaturesFirst});
  }
  ExpectExact({1, 1, 1500, 7, {{61, 3}}});  // Deeper than a block.
  ExpectExact({1, 1, 8, 7, {{5, 3}}});      // Fewer pixels than features.
}

TEST_P(ConvTest, GroupsOfWholeVectorsAreExact) { ExpectExact({2, 3, 5, 32, {{61, 3}}}); }

TEST_P(ConvTest, NoInputFeaturesGiveZeros) { ExpectExact({2, 1, 0, 5, {{7, 3, 1, 1, 1}}}); }

TEST_P(ConvTest, RandomWindowsAndLayoutsAreExact) {
  std::minstd_rand random(7);
  const auto up_to = [&](size_t most) { return 1 + random() % most; };
  const auto padding = [&] { return static_cast<ptrdiff_t>(random() % 7) - 2; };
  for (int round = 0; round < 600 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Case test{up_to(2), up_to(3), up_to(6), up_to(19), {}};
    for (size_t rank = random() % 4; rank > 0; --rank) {
      test.windows.push_back({up_to(7), up_to(3), up_to(3), padding(), padding(), up_to(3),
                              round % 2 == 0 ? 1 : up_to(4), up_to(2) == 1});
    }
    if (up_to(2) == 1) std::shuffle(test.input_order.begin(), test.input_order.end(), random);
    if (up_to(2) == 1) std::shuffle(test.kernel_order.begin(), test.kernel_order.end(), random);
    if (up_to(2) == 1) test.layout = ConvLayout::kFeaturesFirst;
    ExpectExact(test);
  }
}

TEST_P(ConvTest, TheNumberOfWorkersChangesNoBit) {
  const ConvShape shape = MakeShape({1, 1, 67, 131, {{13, 3, 1, 1, 1}, {11, 3, 1, 1, 1}}});
  const Guarded<float> input(InputSize(shape)), kernel(KernelSize(shape));
  FillWithFractions(input, 1);
  FillWithFractions(kernel, 2);
  const auto convolve = [&](size_t count) {
    const FakeWorkers workers(count, ConvScratch(shape, 4, 4));
    std::vector<float> output(OutputSize(shape));
    HWY_DYNAMIC_DISPATCH(kConvolveF32)
    (workers.get(), shape, input.data(), kernel.data(), output.data(), workers.shared(), {});
    EXPECT_EQ(workers.shared_out_work(), count > 1);
    return output;
  };
  EXPECT_EQ(convolve(1), convolve(5));
}

}  // namespace
}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
