#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/narrow/narrow_test.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h.
#include "runtime/gemm/blocked-inl.h"
#include "runtime/gemm/narrow/packing-inl.h"
#include "runtime/gemm/narrow/vectors-inl.h"
#include "tests/runtime/gemm/twins-inl.h"
#include "tests/runtime/narrow/product.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

template <typename TA, typename Weights, typename TC, typename Dots>
void Multiply(const NarrowProduct& product, bool is_packed) {
  using TB = std::conditional_t<std::is_same_v<typename Weights::Element, S4>, int8_t,
                                typename Weights::Element>;
  using Blocked = gemm::Strategy<GemmStrategy::kBlocked>;
  const GemmShape& shape = product.shape;
  const auto* a = static_cast<const TA*>(product.a);
  const auto* b = static_cast<const TB*>(product.b);
  auto* c = static_cast<TC*>(product.c);
  if constexpr (std::is_same_v<Weights, NarrowWeights<TB>>) {
    if (!is_packed) return Blocked::Run<Dots>(product.workers, shape, a, b, c, product.epilogue);
  }
  PackNarrow<Weights>(product.workers, {1, shape.k, shape.n, {0, shape.b.depth, shape.b.column}}, b,
                      static_cast<const typename Weights::Scale*>(product.scales), product.packed,
                      nullptr);
  const Weights weights(product.packed);
  if (ChooseNarrowStrategy(shape) == GemmStrategy::kBlocked)
    return Blocked::Run<Dots>(product.workers, shape, a, weights, c, product.epilogue);
  Gemm<GemmStrategy::kNarrowVectors>(product.workers, shape, a, weights, c, nullptr,
                                     product.epilogue);
}

template <typename TA, typename Weights, typename TC, typename... Dots>
void ExpectExact() {
  (ExpectExactProducts<TA, Weights, TC>(&Multiply<TA, Weights, TC, Dots>), ...);
}

template <typename TA, typename TB>
void ExpectExactBytes() {
  ExpectExact<TA, NarrowWeights<TB>, int32_t, gemm::NativeDots, NoDots, TwinDots<true>,
              TwinDots<false>>();
}

void TestBytes() {
  ExpectExactBytes<int8_t, int8_t>();
  ExpectExactBytes<uint8_t, int8_t>();
  ExpectExactBytes<int8_t, uint8_t>();
  ExpectExactBytes<uint8_t, uint8_t>();
  ExpectExactBytes<int8_t, S4>();
}

void TestHalves() {
  ExpectExact<BF16, NarrowWeights<BF16>, float, gemm::NativeDots, NoDots, TwinDots<true>>();
}

void TestWeightsAlone() {
  ExpectExact<float, NarrowWeights<S4>, float, NoDots>();
  ExpectExact<float, NarrowWeights<S4, F16, 32>, float, NoDots>();
  ExpectExact<BF16, NarrowWeights<int8_t, BF16, 8>, float, NoDots>();
  ExpectExact<float, NarrowWeights<uint8_t, float, 24>, float, NoDots>();
  ExpectExact<float, NarrowWeights<int16_t, float, 24>, float, NoDots>();
}

// `a` becomes bytes that are 2 or 16 times as large, which reaches -128, with scales to match.
template <typename Weights>
void MultiplyQuantized(const NarrowProduct& product, bool /*is_packed*/) {
  const GemmShape& shape = product.shape;
  if (ChooseNarrowStrategy(shape) == GemmStrategy::kBlocked)
    return Multiply<float, Weights, float, NoDots>(product, true);
  const size_t groups = shape.k / Weights::kGroup;
  std::vector<int8_t> bytes(shape.m * shape.k);
  std::vector<float> scales(groups * shape.m);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const size_t row = i / shape.k, k = i % shape.k, group = k / Weights::kGroup;
    const float factor = (row + group) % 2 == 0 ? 16 : 2;
    const float value = static_cast<const float*>(product.a)[row * shape.a.row + k * shape.a.depth];
    bytes[i] = static_cast<int8_t>(value * factor);
    scales[group * shape.m + row] = 1 / factor;
  }
  const Guarded<float> rows(QuantizedRows::ScalesAt(shape.m, shape.k) / sizeof(float) +
                            scales.size());
  PackQuantizedRows(product.workers, shape.m, shape.k, groups, bytes.data(), scales.data(),
                    reinterpret_cast<uint8_t*>(rows.data()), nullptr);
  PackNarrow<Weights>(product.workers, {1, shape.k, shape.n, {0, shape.b.depth, shape.b.column}},
                      static_cast<const int8_t*>(product.b),
                      static_cast<const typename Weights::Scale*>(product.scales), product.packed,
                      nullptr);
  Gemm<GemmStrategy::kNarrowVectors>(product.workers, shape, QuantizedRows(rows.data()),
                                     Weights(product.packed), static_cast<float*>(product.c),
                                     nullptr, product.epilogue);
}

void TestQuantizedRows() {
  using Nibbles = NarrowWeights<S4, F16, 32>;
  using Bytes = NarrowWeights<int8_t, BF16, 8>;
  ExpectExactProducts<float, Nibbles, float>(&MultiplyQuantized<Nibbles>);
  ExpectExactProducts<float, Bytes, float>(&MultiplyQuantized<Bytes>);
}

constexpr auto& kMultiplyNibbles = Multiply<float, NarrowWeights<S4>, float, NoDots>;

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <limits>

#include "runtime/system/denormals.h"

namespace hlo2cpp::runtime {

HWY_EXPORT(TestBytes);
HWY_EXPORT(TestHalves);
HWY_EXPORT(TestWeightsAlone);
HWY_EXPORT(TestQuantizedRows);
HWY_EXPORT(kMultiplyNibbles);

namespace {

using NarrowTest = OnEveryTarget;
INSTANTIATE_TEST_SUITE_P(Targets, NarrowTest,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), NameOfTarget);

TEST_P(NarrowTest, BytesOfEitherSignAreExactWithEveryInstruction) {
  HWY_DYNAMIC_DISPATCH(TestBytes)();
}

TEST_P(NarrowTest, HalvesAreExactWithEveryInstruction) {
  const ScopedFloatMode as_in_a_run(Denormals::kFlush);
  HWY_DYNAMIC_DISPATCH(TestHalves)();
}

TEST_P(NarrowTest, WeightsAreWidenedAndScaledExactly) { HWY_DYNAMIC_DISPATCH(TestWeightsAlone)(); }

TEST_P(NarrowTest, RowsOfBytesWithScalesAreExact) { HWY_DYNAMIC_DISPATCH(TestQuantizedRows)(); }

TEST_P(NarrowTest, NoSizeOfActivationIsLostToWideningAtTheTopOfALane) {
  constexpr size_t kWidth = 17, kDepth = 4099;
  const GemmShape shape{1, 1, kWidth, kDepth, {0, kDepth, 1}, {0, kWidth, 1}, {0, kWidth}};
  const FakeWorkers workers(1, GemmScratch(GemmStrategy::kNarrowVectors, shape, sizeof(float)));
  const Guarded<uint8_t> packed(tiling::NarrowLayout(kDepth, kWidth, 4, 0, 0).bytes);
  const std::vector<int8_t> b(kDepth * kWidth, -8);
  for (const float size :
       {0x1p-126F, 0x1p84F, 0x1p85F, 0x1p112F, std::numeric_limits<float>::infinity()}) {
    const std::vector<float> a(kDepth, size);
    std::vector<float> c(kWidth);
    HWY_DYNAMIC_DISPATCH(kMultiplyNibbles)
    ({workers.get(), shape, a.data(), b.data(), nullptr, packed.data(), c.data(), {}}, true);
    EXPECT_EQ(c, std::vector<float>(kWidth, -8.0F * kDepth * size));
  }
}

}  // namespace
}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
