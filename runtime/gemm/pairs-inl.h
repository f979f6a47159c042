// Products of 8-bit integers, two to a 32-bit lane, which most targets multiply in one instruction.
#if defined(HLO2CPP_RUNTIME_GEMM_PAIRS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_PAIRS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_PAIRS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_PAIRS_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/gemm/copy-inl.h"
#include "runtime/gemm/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

struct PairRule : PlainRule<int32_t> {
  static constexpr size_t kDepthPerLane = 2;

  template <typename V>
  static HWY_INLINE V Accumulate(V a, V b, V sum) {
    const hn::DFromV<V> d;
    const hn::Repartition<int16_t, decltype(d)> d16;
    V rest = hn::Zero(d);
    const V part =
        hn::ReorderWidenMulAccumulate(d, hn::BitCast(d16, a), hn::BitCast(d16, b), rest, rest);
    return hn::Add(sum, hn::RearrangeToOddPlusEven(part, rest));
  }
};

struct PairReader {
  size_t partner;     // How far the upper half of a lane lies after the lower.
  int32_t keep_mask;  // Zero for an element that has no partner.

  template <typename D, typename From>
  HWY_INLINE hn::Vec<D> operator()(D d, const From* from) const {
    const auto lower = hn::And(LoadWidened(d, from), hn::Set(d, 0xFFFF));
    const auto upper = hn::And(LoadWidened(d, from + partner), hn::Set(d, keep_mask));
    return hn::Or(lower, hn::ShiftLeft<16>(upper));
  }
};

// Pairs the first half of the depth with the second. Unlike pairing neighbours, that takes no
// shuffle in either orientation.
template <typename From>
void CopyPairs(const void* from, Axis depth, Axis width, int32_t* to) {
  const From* elements = static_cast<const From*>(from);
  const size_t pairs = depth.count / 2;
  if (pairs > 0) {
    CopyWith(PairReader{(depth.count - pairs) * depth.from_stride, -1}, elements,
             {pairs, depth.from_stride, depth.to_stride}, width, to);
  }
  if (depth.count % 2 != 0) {
    CopyWith(PairReader{0, 0}, elements + pairs * depth.from_stride,
             {1, depth.from_stride, depth.to_stride}, width, to + pairs * depth.to_stride);
  }
}

template <typename TA, typename TB, typename TC>
using RuleFor = std::conditional_t<kHasVectors && std::is_same_v<TC, int32_t> && sizeof(TA) == 1 &&
                                       sizeof(TB) == 1,
                                   PairRule, PlainRule<TC>>;

// An operand that packs itself as Rule reads it.
template <typename Rule, typename From>
Operand<typename Rule::Lane> OperandFor(const From* data, size_t batch, size_t depth,
                                        size_t width) {
  using Result = Operand<typename Rule::Lane>;
  if constexpr (Rule::kDepthPerLane == 2) {
    return Result::Of(data, batch, depth, width, &CopyPairs<From>);
  } else {
    return Result::Of(data, batch, depth, width);
  }
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_PAIRS_INL_H_
