// The loop by which benchmarks measure the most that a core can multiply and add.
#include <cstddef>

#include "hwy/highway.h"

namespace hn = hwy::HWY_NAMESPACE;

extern "C" const char* TargetName() { return hwy::TargetName(HWY_TARGET); }

// Does float multiply-adds of which none waits for another or for memory, and returns how many.
extern "C" HWY_ATTR size_t RunAtPeak() {
  constexpr size_t kChains = 12, kSteps = 1 << 20;
  const hn::ScalableTag<float> d;
  volatile float opaque = 1;
  const auto factor = hn::Set(d, static_cast<float>(opaque));
  hn::Vec<decltype(d)> chains[kChains];
  for (auto& chain : chains) chain = hn::Set(d, static_cast<float>(opaque));
  for (size_t step = 0; step < kSteps; ++step) {
    HWY_UNROLL(12)
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
  for (const auto& chain : chains) opaque = hn::GetLane(hn::Min(chain, factor));
  return kChains * kSteps * hn::Lanes(d);
}
