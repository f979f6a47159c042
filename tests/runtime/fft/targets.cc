#include "tests/runtime/fft/targets.h"

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/fft/targets.cc"
#include "hwy/foreach_target.h"

#include "runtime/fft/fft-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {
namespace {

FftTarget ThisTarget() { return {hwy::TargetName(HWY_TARGET), Fft<float>, Fft<double>}; }

}  // namespace
}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hlo2cpp::runtime {

HWY_EXPORT(ThisTarget);

std::vector<FftTarget> FftTargets() {
  std::vector<FftTarget> targets;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    targets.push_back(HWY_DYNAMIC_DISPATCH(ThisTarget)());
  }
  hwy::SetSupportedTargetsForTest(0);
  return targets;
}

}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
