// What the tests of products and convolutions share: guarded memory, workers and values.
#ifndef HLO2CPP_TESTS_RUNTIME_GEMM_HARNESS_H_
#define HLO2CPP_TESTS_RUNTIME_GEMM_HARNESS_H_

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <type_traits>
#include <vector>

#include "runtime/arithmetic.h"
#include "runtime/element_types.h"
#include "runtime/workers.h"
#include "tests/runtime/backwards_pool.h"
#include "tests/runtime/every_target.h"

namespace hlo2cpp::runtime {

// An array that ends at an inaccessible page, and starts out as NaNs.
template <typename T>
class Guarded {
 public:
  explicit Guarded(size_t size) : size_(size) {
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t usable = RoundUp(size * sizeof(T), page);
    mapped_bytes_ = usable + page;
    mapping_ = static_cast<char*>(
        mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    std::memset(mapping_, 0xFF, usable);
    mprotect(mapping_ + usable, page, PROT_NONE);
    data_ = reinterpret_cast<T*>(mapping_ + usable) - size;
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { munmap(mapping_, mapped_bytes_); }

  T* data() const { return data_; }
  size_t size() const { return size_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  size_t size_, mapped_bytes_;
  char* mapping_;
  T* data_;
};

// Poses as `count` workers, and runs the tasks backwards on this thread with exact scratch.
class FakeWorkers {
 public:
  FakeWorkers(size_t count, ScratchBytes bytes)
      : shared_(RoundUp(bytes.shared, 64)),
        private_(RoundUp(bytes.per_worker, 64)),
        workers_(&ParallelFor, this, count, private_.data(), 0) {}

  const Workers& get() const { return workers_; }
  std::byte* shared() const { return shared_.data(); }
  bool shared_out_work() const { return shared_out_work_; }

 private:
  static void ParallelFor(void* self, size_t tasks, Workers::Task task, void* closure) {
    static_cast<FakeWorkers*>(self)->shared_out_work_ = true;
    RunBackwards(nullptr, tasks, task, closure);
  }

  Guarded<std::byte> shared_, private_;
  Workers workers_;
  bool shared_out_work_ = false;
};

// `value` is a small whole number, which every type holds exactly.
template <typename T>
T FromWhole(int value) {
  const auto real = static_cast<float>(value);
  uint32_t bits = 0;
  std::memcpy(&bits, &real, sizeof(bits));
  if constexpr (std::is_same_v<T, BF16>) {
    return static_cast<T>(bits >> 16);
  } else if constexpr (std::is_same_v<T, F16>) {
    const uint32_t magnitude = value == 0 ? 0 : ((bits & 0x7FFFFFFF) >> 13) - ((127 - 15) << 10);
    return static_cast<T>((bits >> 31 << 15) | magnitude);
  } else {
    return static_cast<T>(value);
  }
}

// Fills `array` with whole numbers, and returns them. Their sums of products are exact in TSum.
template <typename TSum, typename T>
std::vector<int> FillWithWholeNumbers(const Guarded<T>& array, unsigned seed) {
  std::minstd_rand random(seed);
  const int range = std::is_integral_v<TSum> ? 256 : 16;
  std::vector<int> values(array.size());
  for (size_t i = 0; i < array.size(); ++i) {
    values[i] = static_cast<int>(random() % range) - (std::is_unsigned_v<T> ? 0 : range / 2);
    array[i] = FromWhole<T>(values[i]);
  }
  return values;
}

// Values whose sums depend on their order.
inline void FillWithFractions(const Guarded<float>& array, unsigned seed) {
  std::minstd_rand random(seed);
  for (size_t i = 0; i < array.size(); ++i)
    array[i] = static_cast<float>(random() % 1999) / 997 - 1;
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_TESTS_RUNTIME_GEMM_HARNESS_H_
