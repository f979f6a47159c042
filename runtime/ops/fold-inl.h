// Combines the lanes of a vector, in an order that depends only on their number.
#if defined(HLO2CPP_RUNTIME_OPS_FOLD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_FOLD_INL_H_
#undef HLO2CPP_RUNTIME_OPS_FOLD_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_FOLD_INL_H_
#endif

#include "runtime/ops/floats-inl.h"
#include "runtime/ops/integers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

enum class Monoid { kAdd, kMultiply, kMaximum, kMinimum, kAnd, kOr, kXor };

template <Monoid kMonoid, class D>
HWY_INLINE hn::Vec<D> Combine([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b) {
  constexpr bool kIsFloat = std::is_floating_point_v<hn::TFromD<D>>;
  if constexpr (kMonoid == Monoid::kAdd) return hn::Add(a, b);
  if constexpr (kMonoid == Monoid::kMultiply && kIsFloat) return hn::Mul(a, b);
  if constexpr (kMonoid == Monoid::kMultiply && !kIsFloat) return WrappingMul(d, a, b);
  if constexpr (kMonoid == Monoid::kMaximum && kIsFloat) return Maximum(d, a, b);
  if constexpr (kMonoid == Monoid::kMaximum && !kIsFloat) return hn::Max(a, b);
  if constexpr (kMonoid == Monoid::kMinimum && kIsFloat) return Minimum(d, a, b);
  if constexpr (kMonoid == Monoid::kMinimum && !kIsFloat) return hn::Min(a, b);
  if constexpr (kMonoid == Monoid::kAnd) return hn::And(a, b);
  if constexpr (kMonoid == Monoid::kOr) return hn::Or(a, b);
  if constexpr (kMonoid == Monoid::kXor) return hn::Xor(a, b);
}

template <Monoid kMonoid, class D>
HWY_INLINE hn::TFromD<D> FoldLanes([[maybe_unused]] D d, hn::Vec<D> v) {
#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SCALAR
  const Tag<hn::TFromD<D>, 1> one;
  hn::TFromD<D> lanes[kMaxLanes<D>];
  hn::StoreU(v, d, lanes);
  auto total = hn::Set(one, lanes[0]);
  for (size_t lane = 1; lane < hn::Lanes(d); ++lane)
    total = Combine<kMonoid>(one, total, hn::Set(one, lanes[lane]));
  return hn::GetLane(total);
#else
  if constexpr (kMaxLanes<D> == 1) {
    return hn::GetLane(v);
  } else {
    const hn::Half<D> half;
    return FoldLanes<kMonoid>(half,
                              Combine<kMonoid>(half, hn::LowerHalf(half, v), UpperLanes(half, v)));
  }
#endif
}

// Lane i combines the lanes from 0 to i.
template <Monoid kMonoid, class D>
HWY_INLINE hn::Vec<D> ScanLanes(D d, hn::Vec<D> v, hn::Vec<D> identity) {
  const hn::RebindToSigned<D> di;
  constexpr int kRounds = CountTrailingZeros(kMaxLanes<D>);
  HWY_UNROLL(4)
  for (int round = 0; round < kRounds; ++round) {
    const size_t step = size_t{1} << round;
    const auto sources = hn::Max(Steps(di, -static_cast<int64_t>(step), 1), hn::Zero(di));
    const auto earlier = hn::TableLookupLanes(v, hn::IndicesFromVec(d, sources));
    v = Combine<kMonoid>(d, hn::IfThenElse(hn::FirstN(d, step), identity, earlier), v);
  }
  return v;
}

template <class D>
HWY_INLINE hn::Vec<D> SplatLastLane(D d, hn::Vec<D> v) {
  const auto last = Steps(hn::RebindToSigned<D>(), static_cast<int64_t>(hn::Lanes(d)) - 1, 0);
  return hn::TableLookupLanes(v, hn::IndicesFromVec(d, last));
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_FOLD_INL_H_
