// Times the kernels of a model that was generated with --profile.
#ifndef HLO2CPP_RUNTIME_PROFILER_H_
#define HLO2CPP_RUNTIME_PROFILER_H_

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace hlo2cpp::runtime {

// Bounds on the size of a Profiler, for a compiler that does not know the target's types.
inline constexpr size_t kProfilerBytes = 128, kProfilerBytesPerKernel = 72;

// A stopwatch with laps: the clock is read once after each kernel, so all of a run's time is some
// kernel's. `Record` is the C interface's NAME_kernel_profile.
template <typename Record, size_t kKernels, typename Clock = std::chrono::steady_clock>
class Profiler {
 public:
  explicit Profiler(const Record* blank_records) {
    static_assert(sizeof(Profiler) <= kProfilerBytes + kKernels * kProfilerBytesPerKernel);
    constexpr int kTrials = 256;
    double least = 1;
    for (int trial = 0; trial < kTrials; ++trial) least = std::min(least, Lap());
    clock_seconds_ = least;
    std::copy_n(blank_records, kKernels, records_);
  }

  void StartRun() {
    ++runs_;
    Lap();
  }

  // Ends a call of `kernel`, or of each kernel of a chain that ran tile by tile.
  void Finish(size_t kernel, size_t count = 1) {
    Charge(kernel + count - 1);
    for (size_t i = 0; i < count; ++i) ++records_[kernel + i].calls;
  }

  // Ends a kernel's work on one tile. Only one worker calls it: it is busy for as long as the
  // others, so its laps divide the chain's elapsed time among the kernels.
  void Charge(size_t kernel) { records_[kernel].seconds += std::max(Lap() - clock_seconds_, 0.0); }

  void Reset() {
    runs_ = 0;
    for (Record& record : records_) {
      record.calls = 0;
      record.seconds = 0;
    }
  }

  // For runs that do another amount of work than the records say. 0 stands for an unknown one.
  void SetWork(size_t kernel, double flops, double bytes) {
    records_[kernel].flops = flops;
    records_[kernel].bytes = bytes;
  }

  static size_t size() { return kKernels; }
  uint64_t runs() const { return runs_; }
  const Record* records() const { return records_; }

 private:
  double Lap() {
    const typename Clock::time_point start = lap_start_;
    lap_start_ = Clock::now();
    return std::chrono::duration<double>(lap_start_ - start).count();
  }

  typename Clock::time_point lap_start_ = Clock::now();
  double clock_seconds_ = 0;  // What a lap costs by itself.
  uint64_t runs_ = 0;
  Record records_[kKernels + 1] = {};  // An array cannot be empty.
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_PROFILER_H_
