// Loads, stores, narrow floats and folds, on every target. The elementwise ops get their edge cases
// from tests/end_to_end, through generated code.
#include <cmath>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "tests/support/guarded_buffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/ops/ops_test.cc"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#include "hwy/foreach_target.h"  // Before any per-target header.
#include "hwy/highway.h"
#include "runtime/ops/fold-inl.h"
#include "runtime/ops/gather-inl.h"
#include "runtime/ops/integer_division-inl.h"
#include "runtime/ops/memory-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace {

using Guard = GuardedBuffer::Guard;

// Exactly the elements that `count` lanes span. Each holds its distance from the first lane's.
template <typename T>
class Spanned {
 public:
  Spanned(size_t count, int64_t stride, Guard guard)
      : size_((count - 1) * std::abs(stride) + 1), memory_(size_ * sizeof(T), guard) {
    auto* elements = reinterpret_cast<T*>(memory_.data());
    for (size_t i = 0; i < size_; ++i) elements[stride < 0 ? size_ - 1 - i : i] = static_cast<T>(i);
    first_ = stride < 0 ? elements + size_ - 1 : elements;
  }

  T* first() const { return first_; }
  size_t size() const { return size_; }

 private:
  size_t size_;
  GuardedBuffer memory_;
  T* first_;
};

template <class D>
bool CountsBy(D d, hn::Vec<D> v, size_t count, int64_t step) {
  hn::TFromD<D> lanes[hn::MaxLanes(D())];
  hn::StoreU(v, d, lanes);
  for (size_t lane = 0; lane < count; ++lane) {
    if (lanes[lane] != static_cast<hn::TFromD<D>>(lane * std::abs(step))) return false;
  }
  return true;
}

template <typename T, int64_t kStride, class D>
HWY_NOINLINE bool AccessesOnlyItsLanes(D d, size_t count, Guard guard) {
  const Spanned<T> array(count, kStride, guard);
  T* const first = array.first();
  const auto start = static_cast<int64_t>(kStride < 0 ? array.size() - 1 : 0);
  const auto offsets = Steps(hn::Rebind<int32_t, D>(), start, kStride);
  bool is_right = CountsBy(d, Gather(d, first - start, offsets, count), count, kStride);
  if constexpr (kStride == 1) {
    is_right &= CountsBy(d, Load(d, first, count), count, 1);
    Store(d, hn::Set(d, 101), first, count);
  } else {
    is_right &= CountsBy(d, LoadStrided<kStride>(d, first, count), count, kStride);
    StoreStrided<kStride>(d, hn::Set(d, 101), first, count);
  }
  for (int64_t i = 0; i < static_cast<int64_t>(array.size()); ++i) {
    is_right &= first[kStride < 0 ? -i : i] == static_cast<T>(i % kStride == 0 ? 101 : i);
  }
  return is_right;
}

template <typename T, size_t kCap, int64_t... kStrides>
void CheckAccesses() {
  const Tag<Wide<T>, kCap> d;
  for (size_t count = 1; count <= hn::Lanes(d); ++count) {
    for (const Guard guard : {Guard::kBefore, Guard::kAfter}) {
      EXPECT_TRUE((AccessesOnlyItsLanes<T, kStrides>(d, count, guard) && ...))
          << count << " of " << kCap << " lanes of " << sizeof(T) << " bytes";
    }
  }
}

void CheckAllAccesses() {
  CheckAccesses<float, 16, 1, -1, 2, 3, 4, 5>();
  CheckAccesses<float, 4, 1, 3>();
  CheckAccesses<int64_t, 8, 1, -1, 2, -3>();
  CheckAccesses<uint16_t, 16, 1, 4>();
  CheckAccesses<int8_t, 16, 1, -1, 3, 5>();
}

void CheckInterleavedStores() {
  const Tag<int32_t, 16> d;
  for (size_t count = 1; count <= hn::Lanes(d); ++count) {
    const Spanned<int32_t> array(3 * count, 1, Guard::kAfter);
    StoreInterleaved(d, array.first(), count, Steps(d, 7, 3), Steps(d, 8, 3), Steps(d, 9, 3));
    for (size_t i = 0; i < array.size(); ++i) ASSERT_EQ(array.first()[i], static_cast<int>(7 + i));
  }
}

// Goes through each finite value, and the floats at and beside the midpoint to the next.
template <typename T>
void CheckFloat(int mantissa_bits, int bias, uint32_t largest) {
  const auto value_of = [&](uint32_t bits) {
    const int exponent = static_cast<int>(bits >> mantissa_bits);
    const uint32_t unit = 1U << mantissa_bits;
    return std::ldexp(bits % unit + (exponent > 0 ? unit : 0),
                      (exponent > 0 ? exponent : 1) - bias - mantissa_bits);
  };
  const uint32_t sign = 1U << (8 * sizeof(T) - 1);
  const Tag<float, 16> d;
  const auto rounded = [&](float x) HWY_ATTR { return hn::GetLane(Narrow<T>(d, hn::Set(d, x))); };
  for (uint32_t bits = 0; bits <= largest; ++bits) {
    const auto value = static_cast<float>(value_of(bits));
    const auto middle = static_cast<float>((value_of(bits) + value_of(bits + 1)) / 2);
    ASSERT_EQ(Decode<T>(bits | sign), -value);
    ASSERT_EQ(Encode<T>(-value), bits | sign);
    ASSERT_EQ(rounded(std::nextafter(middle, 0.0F)), value);
    const float above = rounded(std::nextafter(middle, INFINITY));
    ASSERT_TRUE(bits < largest ? above == value_of(bits + 1) : !std::isfinite(above)) << bits;
    ASSERT_EQ(BitCast<uint32_t>(rounded(middle)), BitCast<uint32_t>(bits % 2 == 0 ? value : above));
  }
  for (uint32_t bits = largest + 1; bits < sign; ++bits)
    ASSERT_EQ(Encode<T>(Decode<T>(bits)), bits);
  // Its payload lies wholly in the bits that are dropped.
  EXPECT_TRUE(std::isnan(rounded(FromBits<float>(0x7f800001))));
}

void CheckFloats() {
  CheckFloat<BF16>(7, 127, 0x7f7f);
  CheckFloat<F16>(10, 15, 0x7bff);
  CheckFloat<F8E5M2>(2, 15, 0x7b);
  CheckFloat<F8E4M3FN>(3, 7, 0x7e);
}

void CheckFolds() {
  const Tag<int32_t, 16> di;
  const Tag<float, 16> df;
  const auto lanes = static_cast<int32_t>(hn::Lanes(di));
  EXPECT_EQ(FoldLanes<Monoid::kAdd>(di, Steps(di, 1, 1)), lanes * (lanes + 1) / 2);
  EXPECT_EQ(FoldLanes<Monoid::kMinimum>(di, Steps(di, 0, -1)), 1 - lanes);
  for (int32_t lane = 0; lane < lanes; ++lane) {
    float values[16] = {};
    values[lane] = NAN;
    EXPECT_TRUE(std::isnan(FoldLanes<Monoid::kMaximum>(df, hn::LoadU(df, values)))) << lane;
    values[lane] = -0.0F;
    EXPECT_TRUE(std::signbit(FoldLanes<Monoid::kMinimum>(df, hn::LoadU(df, values)))) << lane;
  }
}

}  // namespace
}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "tests/runtime/every_target.h"

namespace hlo2cpp::runtime {
namespace {

HWY_EXPORT(CheckAllAccesses);
HWY_EXPORT(CheckInterleavedStores);
HWY_EXPORT(CheckFloats);
HWY_EXPORT(CheckFolds);

using Ops = OnEveryTarget;
INSTANTIATE_TEST_SUITE_P(Targets, Ops, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         NameOfTarget);

TEST_P(Ops, LoadsAndStoresTouchOnlyTheirLanes) { HWY_DYNAMIC_DISPATCH(CheckAllAccesses)(); }
TEST_P(Ops, InterleavedStoresFillMemoryInOrder) { HWY_DYNAMIC_DISPATCH(CheckInterleavedStores)(); }
TEST_P(Ops, NarrowFloatsRoundToTheNearestAndTiesToEven) { HWY_DYNAMIC_DISPATCH(CheckFloats)(); }
TEST_P(Ops, FoldsSeeEveryLane) { HWY_DYNAMIC_DISPATCH(CheckFolds)(); }

}  // namespace
}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
