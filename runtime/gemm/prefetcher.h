// Fetches the next block of an operand a little at a time, from inside the multiplying loop.
#ifndef HLO2CPP_RUNTIME_GEMM_PREFETCHER_H_
#define HLO2CPP_RUNTIME_GEMM_PREFETCHER_H_

#include <cstddef>
#include <cstdint>

#include "runtime/gemm/blocking.h"
#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

namespace tiling {

class Prefetcher {
 public:
  // Fetches nothing.
  Prefetcher() = default;
  // Fetches `runs` runs of `run_bytes`, evenly over `steps` steps of the micro-kernel.
  Prefetcher(const void* first, size_t runs, size_t run_bytes, size_t stride_bytes, size_t steps)
      : run_(reinterpret_cast<uintptr_t>(first)),
        runs_(runs),
        run_bytes_(run_bytes),
        stride_bytes_(stride_bytes),
        interval_(Max(steps / Max(runs * DivideUp(run_bytes, kBurstBytes), 1), 1)) {}

  // The steps to take between bursts.
  size_t interval() const { return interval_; }

  void Burst() {
    if (runs_ == 0) return;
    Fetch(run_ + offset_);
    Fetch(run_ + offset_ + kLineBytes);
    Fetch(run_ + offset_ + 2 * kLineBytes);
    Fetch(run_ + offset_ + 3 * kLineBytes);
    offset_ += kBurstBytes;
    if (offset_ < run_bytes_) return;
    Fetch(run_ + run_bytes_ - 1);  // A run that is not aligned ends in one more line.
    offset_ = 0;
    run_ += stride_bytes_;
    --runs_;
  }

  void Finish() {
    while (runs_ != 0) Burst();
  }

  // Into L2. The address is an integer because it may lie past the operand, which is harmless.
  static HLO2CPP_ALWAYS_INLINE void Fetch(uintptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    PrefetchToL2(reinterpret_cast<const void*>(address));
  }

 private:
  static constexpr size_t kBurstBytes = 4 * kLineBytes;

  uintptr_t run_ = 0;
  size_t offset_ = 0;
  size_t runs_ = 0;
  size_t run_bytes_ = 0;
  size_t stride_bytes_ = 0;
  size_t interval_ = ~size_t{0} / 2;
};

}  // namespace tiling

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_PREFETCHER_H_
