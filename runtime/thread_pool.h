// The threads of an instance whose caller lends none.
#ifndef HLO2CPP_RUNTIME_THREAD_POOL_H_
#define HLO2CPP_RUNTIME_THREAD_POOL_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

#include "runtime/system/clock.h"
#include "runtime/system/threads.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

#ifndef HLO2CPP_NO_THREADS

// Each worker is dealt one contiguous range of the tasks, so that successive loops over the same
// data find it in that core's cache. A worker that runs out steals from the far ends of the other
// ranges, so a loop waits only for tasks that have begun, never for a thread to be scheduled.
class ThreadPool {
 public:
  // Starts workers - 1 threads: whoever calls ParallelFor is worker 0. Null on failure.
  static ThreadPool* Create(size_t workers) {
    auto* pool = new (std::nothrow) ThreadPool;
    if (pool != nullptr && pool->Start(workers)) return pool;
    delete pool;
    return nullptr;
  }
  static void Destroy(void* pool) { delete static_cast<ThreadPool*>(pool); }

  // Whether this is a child of the process that made the pool: fork copies no other thread.
  static bool IsOrphaned(const void* pool) {
    return static_cast<const ThreadPool*>(pool)->process_ != ProcessId();
  }

  // A Workers::ParallelFor, for one caller at a time and fewer than 2^32 tasks.
  static void ParallelFor(void* pool, size_t tasks, Workers::Task task, void* closure) {
    static_cast<ThreadPool*>(pool)->Run(tasks, task, closure);
  }

  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

 private:
  // Cores fetch cache lines in pairs.
  static constexpr size_t kSeparation = 128;
  // Long enough to bridge the serial steps between loops, which a wake-up would slow severalfold.
  static constexpr int64_t kSpinNanoseconds = 200'000;

  struct alignas(kSeparation) Worker {
    // The tasks that nobody has claimed: the first in the low half, the limit in the high half.
    std::atomic<uint64_t> range{0};
    ThreadPool* pool = nullptr;
    Thread thread;
  };

  ThreadPool() = default;
  ~ThreadPool() {
    // An orphan would wait for ever on its threads, and on whatever they held or waited for.
    if (!IsOrphaned(this)) {
      stopping_.store(true, std::memory_order_relaxed);
      WakeSleepers();
      for (size_t i = 1; i <= started_; ++i) workers_[i].thread.Join();
      monitor_.Destroy();
    }
    delete[] workers_;
  }

  bool Start(size_t count) {
    workers_ = new (std::nothrow) Worker[count];
    if (workers_ == nullptr) return false;
    count_ = count;
    for (; started_ + 1 < count; ++started_) {
      Worker& worker = workers_[started_ + 1];
      worker.pool = this;
      if (!worker.thread.Start<ThreadMain>(&worker)) return false;
    }
    return true;
  }

  void Run(size_t tasks, Workers::Task task, void* closure) {
    task_ = task;
    closure_ = closure;
    unfinished_.store(tasks, std::memory_order_relaxed);
    // Rounding up gives the caller, who starts first, a task whenever there is one.
    const auto boundary = [&](uint64_t worker) { return (worker * tasks + count_ - 1) / count_; };
    for (size_t i = 0; i < count_; ++i) {
      workers_[i].range.store(boundary(i) | boundary(i + 1) << 32, std::memory_order_release);
    }
    WakeSleepers();
    Work(0);
    const auto finished = [&] { return unfinished_.load(std::memory_order_acquire) == 0; };
    if (SpinUntil(finished)) return;
    while (!finished()) GiveUpCore();  // The last task's thread may need this core.
  }

  static void ThreadMain(void* erased) {
    const Worker& worker = *static_cast<Worker*>(erased);
    ThreadPool& pool = *worker.pool;
    const auto stopping = [&] { return pool.stopping_.load(std::memory_order_relaxed); };
    const auto needed = [&] {
      return !IsEmpty(worker.range.load(std::memory_order_relaxed)) || stopping();
    };
    while (!stopping()) {
      if (SpinUntil(needed)) {
        pool.Work(static_cast<size_t>(&worker - pool.workers_));
      } else {
        pool.SleepUnless(needed);  // Then spins even if it woke too late: more loops will follow.
      }
    }
  }

  void Work(size_t self) {
    for (size_t owner = self; owner < count_; ++owner) Drain(owner, self);
    for (size_t owner = 0; owner < self; ++owner) Drain(owner, self);
  }

  // The loop cannot end while a claimed task is uncounted, so task_ and closure_ are read only
  // after a claim. A worker that arrives late thus joins whichever loop is running by then.
  void Drain(size_t owner, size_t self) {
    std::atomic<uint64_t>& unclaimed = workers_[owner].range;
    const bool is_own = owner == self;
    size_t done = 0;
    uint64_t range = unclaimed.load(std::memory_order_relaxed);
    while (!IsEmpty(range)) {
      const uint64_t rest = is_own ? range + 1 : range - (uint64_t{1} << 32);
      if (!unclaimed.compare_exchange_weak(range, rest, std::memory_order_acquire,
                                           std::memory_order_relaxed)) {
        continue;
      }
      task_(closure_, is_own ? First(range) : Limit(rest), self);
      ++done;
      range = rest;
    }
    if (done != 0) unfinished_.fetch_sub(done, std::memory_order_release);
  }

  // Both sides exchange has_sleepers_, so either the sleeper sees the work or the waker sees it.
  template <typename Condition>
  void SleepUnless(const Condition& condition) {
    monitor_.Lock();
    has_sleepers_.exchange(true, std::memory_order_acq_rel);
    if (!condition()) monitor_.Wait();
    monitor_.Unlock();
  }
  void WakeSleepers() {
    if (!has_sleepers_.exchange(false, std::memory_order_acq_rel)) return;
    monitor_.Lock();  // Waits out a thread that is on its way to sleep.
    monitor_.Unlock();
    monitor_.WakeAll();
  }

  // Returns whether the condition came to hold in time.
  template <typename Condition>
  static bool SpinUntil(const Condition& condition) {
    constexpr int kPollsPerClockRead = 256;
    for (int64_t deadline = 0;;) {
      for (int i = 0; i < kPollsPerClockRead; ++i) {
        if (condition()) return true;
        PauseInSpin();
      }
      const int64_t now = Nanoseconds();
      if (deadline == 0) deadline = now + kSpinNanoseconds;
      if (now >= deadline) return false;
    }
  }

  static uint32_t First(uint64_t range) { return static_cast<uint32_t>(range); }
  static uint32_t Limit(uint64_t range) { return static_cast<uint32_t>(range >> 32); }
  static bool IsEmpty(uint64_t range) { return First(range) == Limit(range); }

  Worker* workers_ = nullptr;
  size_t count_ = 0;
  int64_t process_ = ProcessId();
  std::atomic<bool> stopping_{false};

  alignas(kSeparation) Workers::Task task_ = nullptr;
  void* closure_ = nullptr;
  alignas(kSeparation) std::atomic<size_t> unfinished_{0};

  alignas(kSeparation) std::atomic<bool> has_sleepers_{false};
  Monitor monitor_;
  size_t started_ = 0;
};

#endif  // HLO2CPP_NO_THREADS

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_THREAD_POOL_H_
