#include "tests/runtime/math/functions.h"

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/math/functions.cc"
#include "hwy/foreach_target.h"

#include "runtime/math/erf-inl.h"
#include "runtime/math/exp-inl.h"
#include "runtime/math/fmod-inl.h"
#include "runtime/math/gamma-inl.h"
#include "runtime/math/hyperbolic-inl.h"
#include "runtime/math/inverse_hyperbolic-inl.h"
#include "runtime/math/inverse_trig-inl.h"
#include "runtime/math/log-inl.h"
#include "runtime/math/pow-inl.h"
#include "runtime/math/root-inl.h"
#include "runtime/math/trig-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace {

template <typename T>
using Tag = hn::ScalableTag<T>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;

template <typename T, Vector<T> (*kVector)(Tag<T>, Vector<T>)>
void ApplyUnary(const T* x, const T* /*y*/, T* results, size_t count) {
  const Tag<T> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(kVector(d, hn::LoadU(d, x + i)), d, results + i);
  }
}

template <typename T, Vector<T> (*kVector)(Tag<T>, Vector<T>, Vector<T>)>
void ApplyBinary(const T* x, const T* y, T* results, size_t count) {
  const Tag<T> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::StoreU(kVector(d, hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, results + i);
  }
}

template <typename T, T (*kScalar)(T)>
T IgnoreSecond(T x, T /*y*/) {
  return kScalar(x);
}

template <typename T>
std::map<std::string, MathFunction<T>> Functions() {
  // clang-format off
#define UNARY(name) {#name, {ApplyUnary<T, name>, IgnoreSecond<T, name>}}
#define BINARY(name) {#name, {ApplyBinary<T, name>, name<T>}}
  return {UNARY(Exp), UNARY(Expm1), UNARY(Logistic), UNARY(Log), UNARY(Log1p), UNARY(Cbrt),
          UNARY(Rsqrt), UNARY(Sin), UNARY(Cos), UNARY(Tan), UNARY(Asin), UNARY(Acos), UNARY(Sinh),
          UNARY(Cosh), UNARY(Tanh), UNARY(Asinh), UNARY(Acosh), UNARY(Atanh), UNARY(Erf),
          UNARY(Exp2), UNARY(Log2), BINARY(Pow), BINARY(Hypot), BINARY(Atan2), BINARY(Fmod)};
#undef UNARY
#undef BINARY
  // clang-format on
}

MathTarget ThisTarget() {
  MathTarget target{hwy::TargetName(HWY_TARGET), Functions<float>(), Functions<double>()};
  target.doubles["Lgamma"] = {ApplyUnary<double, Lgamma>, IgnoreSecond<double, Lgamma>};
  target.doubles["Digamma"] = {ApplyUnary<double, Digamma>, IgnoreSecond<double, Digamma>};
  return target;
}

}  // namespace
}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hlo2cpp {
namespace runtime {
namespace {

HWY_EXPORT(ThisTarget);

std::vector<MathTarget> CollectTargets() {
  std::vector<MathTarget> targets;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    targets.push_back(HWY_DYNAMIC_DISPATCH(ThisTarget)());
  }
  hwy::SetSupportedTargetsForTest(0);
  return targets;
}

}  // namespace
}  // namespace runtime

const std::vector<MathTarget>& MathTargets() {
  static const std::vector<MathTarget> kTargets = runtime::CollectTargets();
  return kTargets;
}

}  // namespace hlo2cpp
#endif  // HWY_ONCE
