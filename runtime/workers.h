// How kernels share out work, whoever owns the threads.
#ifndef HLO2CPP_RUNTIME_WORKERS_H_
#define HLO2CPP_RUNTIME_WORKERS_H_

#include <cstddef>

namespace hlo2cpp::runtime {

// One or more workers, each with private scratch memory that is aligned to 64 bytes.
class Workers {
 public:
  using Task = void (*)(void* closure, size_t index, size_t worker);
  // Calls task(closure, index, worker) for each index below `tasks`, and returns when all are done.
  // Calls that overlap in time get different values of `worker`, all below the number of workers.
  using ParallelFor = void (*)(void* pool, size_t tasks, Task task, void* closure);

  // The calling thread alone.
  explicit Workers(std::byte* scratch) : scratch_(scratch) {}
  Workers(ParallelFor parallel_for, void* pool, size_t count, std::byte* scratch,
          size_t scratch_stride)
      : parallel_for_(parallel_for),
        pool_(pool),
        count_(count),
        scratch_(scratch),
        scratch_stride_(scratch_stride) {}

  size_t count() const { return count_; }
  // These, or else the calling thread alone.
  Workers If(bool is_worth_sharing) const { return is_worth_sharing ? *this : Workers(scratch_); }

  // The calling thread's scratch. It is free between calls of Run.
  std::byte* scratch() const { return scratch_; }

  // Calls body(index, scratch) for each index below `tasks`, in any order. Never nest it.
  template <typename Body>
  void Run(size_t tasks, const Body& body) const {
    struct Closure {
      const Workers& workers;
      const Body& body;
    } closure{*this, body};
    RunErased(tasks, &closure, [](void* erased, size_t index, size_t worker) {
      const Closure& self = *static_cast<Closure*>(erased);
      self.body(index, self.workers.ScratchOf(worker));
    });
  }

  // Calls body(first, end, scratch) for ranges that together hold each index below `tasks` once.
  template <typename Body>
  void RunRanges(size_t tasks, const Body& body) const {
    if (count_ == 1) return body(0, tasks, scratch_);
    Run(tasks, [&](size_t index, std::byte* scratch) { body(index, index + 1, scratch); });
  }

 private:
  std::byte* ScratchOf(size_t worker) const { return scratch_ + worker * scratch_stride_; }

  void RunErased(size_t tasks, void* closure, Task task) const {
    if (count_ > 1 && tasks > 1) return parallel_for_(pool_, tasks, task, closure);
    for (size_t index = 0; index < tasks; ++index) task(closure, index, 0);
  }

  ParallelFor parallel_for_ = nullptr;
  void* pool_ = nullptr;
  size_t count_ = 1;
  std::byte* scratch_;
  size_t scratch_stride_ = 0;
};

// What a routine needs beside its operands. Both blocks are aligned to 64 bytes and hold junk.
struct ScratchBytes {
  size_t shared = 0;
  size_t per_worker = 0;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_WORKERS_H_
