// Division by a constant that the compiler has checked, with the bits of a true division.
#if defined(HLO2CPP_RUNTIME_OPS_DIVIDE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_DIVIDE_INL_H_
#undef HLO2CPP_RUNTIME_OPS_DIVIDE_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_DIVIDE_INL_H_
#endif

#include <limits>

#include "runtime/ops/floats-inl.h"
#include "runtime/ops/reciprocal.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// The few x for which the smaller product underflows are divided after all.
template <class D>
HWY_INLINE hn::Vec<D> DivideByConstant(D d, hn::Vec<D> x, hn::TFromD<D> divisor) {
  if constexpr (kHasFma<hn::TFromD<D>>) {
    const auto reciprocal = ReciprocalOf(divisor);
    const auto small = hn::Mul(x, hn::Set(d, reciprocal.tail));
    const auto least = hn::Set(d, std::numeric_limits<hn::TFromD<D>>::min());
    const auto underflows = hn::AndNot(hn::Eq(x, hn::Zero(d)), hn::Le(Abs(d, small), least));
    if (HWY_LIKELY(hn::AllFalse(d, underflows)))
      return hn::MulAdd(x, hn::Set(d, reciprocal.head), small);
  }
  return hn::Div(x, hn::Set(d, divisor));
}

template <typename T>
HWY_INLINE T DivideByConstant(T x, T divisor) {
  if constexpr (kHasFma<T>) {
    const auto reciprocal = ReciprocalOf(divisor);
    const T small = x * reciprocal.tail;
    if (HWY_LIKELY(Abs(small) > std::numeric_limits<T>::min()))
      return MulAdd(x, reciprocal.head, small);
  }
  return x / divisor;
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_DIVIDE_INL_H_
