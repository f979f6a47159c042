#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/conv/conv_test.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h.
#include "hwy/aligned_allocator.h"
#include "runtime/conv/conv-inl.h"
#include "runtime/conv/depthwise-inl.h"
#include "runtime/conv/plan.h"
#include "runtime/conv/winograd-inl.h"
#include "runtime/gemm/narrow/packing-inl.h"
#include "tests/runtime/gemm/twins-inl.h"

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
constexpr auto& kConvolvePackedF32 = ConvolvePacked<float, float>;

// The kernel is dense, with its output features last and its input features before them.
template <typename Dots, typename T, typename TOutput>
void ConvolveWords(const Workers& workers, const ConvShape& shape, const T* input, const T* kernel,
                   TOutput* output, std::byte* scratch, GemmEpilogue epilogue) {
  const size_t width = shape.output_features;
  size_t depth = shape.input_features;
  for (const ConvDimension& dim : shape.spatial) depth *= dim.window;
  const auto packed =
      hwy::AllocateAligned<uint8_t>(tiling::NarrowLayout(depth, width, 8 * sizeof(T), 0, 0).bytes);
  PackNarrow<NarrowWeights<T>>(workers, {1, depth, width, {0, width, 1}}, kernel, packed.get(),
                               nullptr);
  Convolve<Dots>(workers, shape, input, NarrowWeights<T>(packed.get()), output, scratch, epilogue);
}

void ConvolveInPatches(const Workers& workers, const ConvShape& shape, const float* input,
                       const float* kernel, float* output, std::byte* scratch,
                       GemmEpilogue epilogue) {
  const auto packed = hwy::AllocateAligned<float>(WinogradLayout(shape).packed_size);
  PackWinogradKernel(workers, shape, kernel, packed.get(), nullptr);
  ConvolveWinograd(workers, shape, input, packed.get(), output, scratch, epilogue);
}

constexpr auto& kDepthwiseOf3 = ConvolveDepthwise<7, 3, 2, float, float>;
constexpr auto& kDepthwiseOf7 = ConvolveDepthwise<8, 7, 1, BF16, float>;
constexpr auto& kDepthwiseOf1 = ConvolveDepthwise<5, 1, 3, int8_t, int32_t>;
constexpr auto& kConvolveBytes = ConvolveWords<gemm::NativeDots, int8_t, int32_t>;
constexpr auto& kConvolveQuads = ConvolveWords<TwinDots<true>, int8_t, int32_t>;
constexpr auto& kConvolveHalves = ConvolveWords<gemm::NativeDots, BF16, float>;
constexpr auto& kConvolvePairs = ConvolveWords<TwinDots<true>, BF16, float>;

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "tests/runtime/gemm/harness.h"

namespace hlo2cpp::runtime {

HWY_EXPORT(kConvolveF32);
HWY_EXPORT(kConvolveNarrow);
HWY_EXPORT(kConvolvePacked);
HWY_EXPORT(kConvolvePackedF32);
HWY_EXPORT(ConvolveInPatches);
HWY_EXPORT(kDepthwiseOf3);
HWY_EXPORT(kDepthwiseOf7);
HWY_EXPORT(kDepthwiseOf1);
HWY_EXPORT(kConvolveBytes);
HWY_EXPORT(kConvolveQuads);
HWY_EXPORT(kConvolveHalves);
HWY_EXPORT(kConvolvePairs);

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

template <typename T>
std::vector<T> Reference(const ConvShape& shape, const std::vector<T>& input,
                         const std::vector<T>& kernel) {
  const size_t pixels = Volume(shape, &ConvDimension::output);
  const size_t features = shape.groups * shape.output_features;
  std::vector<T> output(OutputSize(shape));
  for (size_t row = 0; row < shape.batch * pixels; ++row) {
    const size_t image = row / pixels, pixel = row % pixels;
    for (size_t tap = 0; tap < Volume(shape, &ConvDimension::window); ++tap) {
      const auto offsets = Meet(shape, pixel, tap);
      for (size_t out = 0; offsets && out < features; ++out) {
        const size_t first = out / shape.output_features * shape.input_features;
        T sum = 0;
        for (size_t in = 0; in < shape.input_features; ++in) {
          sum += input[offsets->first + image * shape.input.batch +
                       (first + in) * shape.input.feature] *
                 kernel[offsets->second + in * shape.kernel.input_feature +
                        out * shape.kernel.output_feature];
        }
        const bool last = shape.output_layout == ConvLayout::kFeaturesLast;
        output[last ? row * features + out : (image * features + out) * pixels + pixel] += sum;
      }
    }
  }
  return output;
}

// The epilogue adds one, so a block that it sees twice, never or too early comes out wrong.
template <typename TInput, typename TKernel, typename TOutput = float, typename Function>
void ExpectExactWith(Function convolve, const ConvShape& shape, size_t worker_count,
                     bool kernel_is_narrow = false) {
  const Guarded<TInput> input(InputSize(shape));
  const Guarded<TKernel> kernel(KernelSize(shape));
  const Guarded<TOutput> output(OutputSize(shape));
  const std::vector<int> want = Reference(shape, FillWithWholeNumbers<float>(input, 1),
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
  const FakeWorkers workers(worker_count, ConvScratch(shape, sizeof(TInput), 4, kernel_is_narrow));
  convolve(workers.get(), shape, input.data(), kernel.data(), output.data(), workers.shared(),
           add_one);
  for (size_t i = 0; i < want.size(); ++i)
    ASSERT_EQ(output[i], static_cast<TOutput>(want[i] + 1)) << "at " << i;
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
  ExpectExact({2, 1, 3, 19, {{21, 3, 2, 1, 1}, {19, 3, 2, 1, 1}}, kNchw});
  ExpectExact({2, 2, 2, 19, {{20, 4, 4}, {24, 4, 4}}, kNchw});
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

TEST_P(ConvTest, NarrowKernelsAreExactWithEveryInstruction) {
  const Window plain{9, 3, 1, 1, 1}, awkward{11, 3, 2, 2, -1, 2, 1, true};
  for (const Case& test :
       {Case{2, 1, 124, 19, {plain, plain}}, Case{2, 1, 8, 19, {plain, {2, 2}}},
        Case{1, 1, 8, 19, {{3, 3}, {2, 2}}},
        Case{1, 1, 12, 70, {awkward, plain}, kNchw, kHwio, ConvLayout::kFeaturesFirst}}) {
    ConvShape shape = MakeShape(test);
    shape.kernel_is_packed = true;
    ASSERT_TRUE(SuitsNarrowKernel(shape));
    ExpectExactWith<int8_t, int8_t, int32_t>(HWY_DYNAMIC_DISPATCH(kConvolveBytes), shape, 2, true);
    ExpectExactWith<int8_t, int8_t, int32_t>(HWY_DYNAMIC_DISPATCH(kConvolveQuads), shape, 1, true);
    ExpectExactWith<BF16, BF16>(HWY_DYNAMIC_DISPATCH(kConvolveHalves), shape, 2, true);
    ExpectExactWith<BF16, BF16>(HWY_DYNAMIC_DISPATCH(kConvolvePairs), shape, 1, true);
  }
}

TEST_P(ConvTest, DepthwiseLayersAreExact) {
  const auto shape_for = [](const Case& test, size_t pixels, size_t taps) {
    const ConvShape shape = MakeShape(test);
    EXPECT_TRUE(IsDepthwise(shape));
    EXPECT_EQ(DepthwiseTile(shape).pixels, pixels);
    EXPECT_EQ(DepthwiseTile(shape).taps, taps);
    return shape;
  };
  const ConvShape strided = shape_for({2, 531, 1, 1, {{9, 3, 2, 1, 1}, {39, 3, 2, 1, 1}}}, 7, 3);
  ExpectExactWith<float, float>(HWY_DYNAMIC_DISPATCH(kDepthwiseOf3), strided, 3);
  const ConvShape column = shape_for({1, 19, 1, 1, {{13, 3, 2, 1, 1}, {2, 2}}}, 7, 3);
  ExpectExactWith<float, float>(HWY_DYNAMIC_DISPATCH(kDepthwiseOf3), column, 1);
  const ConvShape wide = shape_for({1, 17, 1, 1, {{5, 2, 1, -1, 3, 2}, {11, 14, 1, 9, 8}}}, 8, 7);
  ExpectExactWith<BF16, float>(HWY_DYNAMIC_DISPATCH(kDepthwiseOf7), wide, 1);
  const ConvShape line = shape_for({3, 16, 1, 1, {{25, 3, 3, 4, 0, 2}}}, 5, 1);
  ExpectExactWith<int8_t, int32_t, int32_t>(HWY_DYNAMIC_DISPATCH(kDepthwiseOf1), line, 1);
}

// A layer on fractions with a packed kernel, by either method.
class Patches {
 public:
  explicit Patches(const Case& test)
      : shape_(MakeShape(test)), input_(InputSize(shape_)), kernel_(KernelSize(shape_)) {
    shape_.kernel_is_packed = true;
    EXPECT_TRUE(SuitsWinograd(shape_));
    FillWithFractions(input_, 1);
    FillWithFractions(kernel_, 2);
    for (size_t i = 0; i < input_.size(); ++i)
      input_[i] = std::max(input_[i], 0.0F);                          // As after ReLU.
    for (size_t i = 0; i < kernel_.size(); ++i) kernel_[i] += 1e-4F;  // None is zero.
  }

  float& input(size_t i) const { return input_[i]; }
  float& weight(size_t i) const { return kernel_[i]; }

  std::vector<float> Directly() const {
    const FakeWorkers workers(1, ConvScratch(shape_, 4, 4));
    return Run(HWY_DYNAMIC_DISPATCH(kConvolvePackedF32), workers);
  }

  std::vector<float> ByWinograd(size_t worker_count = 1) const {
    const FakeWorkers workers(worker_count, WinogradScratch(shape_, 4));
    return Run(HWY_DYNAMIC_DISPATCH(ConvolveInPatches), workers);
  }

  std::vector<double> InDoubles() const {
    return Reference<double>(shape_, {input_.data(), input_.data() + input_.size()},
                             {kernel_.data(), kernel_.data() + kernel_.size()});
  }

 private:
  // The epilogue negates, so a block that it sees twice, never or too early comes out wrong.
  template <typename Function>
  std::vector<float> Run(Function convolve, const FakeWorkers& workers) const {
    const Guarded<float> output(OutputSize(shape_));
    const auto negate = [&](size_t, size_t top, size_t bottom, size_t left, size_t right) {
      for (size_t i = top; i < bottom; ++i) {
        for (size_t j = left; j < right; ++j) output[i * shape_.output_features + j] *= -1;
      }
    };
    convolve(workers.get(), shape_, input_.data(), kernel_.data(), output.data(), workers.shared(),
             negate);
    std::vector<float> result(output.size());
    std::transform(output.data(), output.data() + output.size(), result.begin(), std::negate<>());
    return result;
  }

  ConvShape shape_;
  Guarded<float> input_, kernel_;
};

TEST_P(ConvTest, WinogradErrsNoMoreThanTheDirectSum) {
  for (const Case& test : {Case{2, 1, 48, 80, {{13, 3, 1, 1, 1}, {15, 3, 1, 2, -1}}},
                           Case{1, 1, 1040, 48, {{12, 3, 1, 1, 1}, {15, 3}}, kNhwc, kOihw}}) {
    const Patches layer(test);
    const std::vector<double> want = layer.InDoubles();
    const auto error = [&](const std::vector<float>& got) {
      double squares = 0;
      for (size_t i = 0; i < want.size(); ++i) squares += (got[i] - want[i]) * (got[i] - want[i]);
      return std::sqrt(squares);
    };
    const std::vector<float> got = layer.ByWinograd(), direct = layer.Directly();
    EXPECT_NE(got, direct);
    EXPECT_LE(error(got), error(direct)) << test.input_features;
    EXPECT_EQ(layer.ByWinograd(/*worker_count=*/5), got);
  }
}

TEST_P(ConvTest, WinogradGivesWayToWhatItWouldSmear) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  for (const auto& [is_input, value] :
       {std::pair(true, kInfinity), {true, 1e30F}, {false, 1e30F}, {false, 0.0F}}) {
    const Patches layer({1, 1, 48, 48, {{14, 3}, {14, 3}}});
    (is_input ? layer.input(5000) : layer.weight(5000)) = value;
    EXPECT_EQ(layer.ByWinograd(), layer.Directly()) << value;
  }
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
