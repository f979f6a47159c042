// What lies behind the C interface's handle: memory, threads and the code for this processor.
#ifndef HLO2CPP_RUNTIME_INSTANCE_H_
#define HLO2CPP_RUNTIME_INSTANCE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "runtime/context.h"
#include "runtime/overlap_check.h"
#include "runtime/system/claim.h"
#include "runtime/system/denormals.h"
#include "runtime/system/heap.h"
#include "runtime/system/spare_stacks.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// A model, as compiled for one target.
struct Executable {
  using Run = void (*)(const Context&, const void* const* args, void* const* results);

  void (*prepare)(const Context&);  // May be null.
  const Run* runs;                  // One for each function.
  size_t arena_bytes;
  size_t worker_scratch_bytes;
  Denormals denormals;
  size_t weights_offset = 0;  // Where in the arena Context::weights points.
};

// What the caller gives an instance for all of its runs.
struct Bindings {
  const void* const* weights = nullptr;  // These pointers are copied.
  size_t weight_count = 0;
  void* user_data = nullptr;
  const int64_t* sizes = nullptr;  // Not copied.
};

struct Threads {
  size_t count = 1;
  Workers::ParallelFor parallel_for = nullptr;
  void* pool = nullptr;
  void (*destroy_pool)(void* pool) = nullptr;       // Null for a pool that is only lent.
  bool (*is_orphaned)(const void* pool) = nullptr;  // Likewise.

  void Release() const {
    if (destroy_pool != nullptr) destroy_pool(pool);
  }
};

inline constexpr size_t kHostedOverheadBytes = 512;
inline constexpr size_t kFreestandingOverheadBytes = 320;

// Lives at the start of one block of memory, before the arena and each worker's scratch.
class Instance {
 public:
// What the block needs beside the arena and the scratch, however it is aligned.
#ifdef HLO2CPP_FREESTANDING
  static constexpr size_t kOverheadBytes = kFreestandingOverheadBytes;
#else
  static constexpr size_t kOverheadBytes = kHostedOverheadBytes;
#endif

  // Allocates the block unless `memory` is one, and takes over `threads`. Null on failure.
  static Instance* Create(const Executable& executable, const Threads& threads, void* memory,
                          uint64_t seed, const Bindings& bindings = {}) {
    static_assert(sizeof(Instance) <= kArenaOffset);
    void* allocation = nullptr;
    if (memory == nullptr) {
      memory = allocation = AllocateOnHeap(kOverheadBytes + executable.arena_bytes +
                                           threads.count * executable.worker_scratch_bytes);
    }
    SpareStacks stacks;
    if (memory == nullptr || !stacks.Reserve(threads.count + 1)) {
      stacks.Release();
      FreeOnHeap(allocation);
      threads.Release();
      return nullptr;
    }
    const size_t padding = (0 - reinterpret_cast<uintptr_t>(memory)) % kAlignment;
    std::byte* start = static_cast<std::byte*>(memory) + padding;
    return new (start)
        Instance(executable, threads, stacks, start + kArenaOffset, allocation, seed, bindings);
  }

  static void Destroy(Instance* instance) {
    if (instance == nullptr) return;
    instance->threads_.Release();
    instance->stacks_.Release();
    FreeOnHeap(instance->allocation_);
  }

  // Whether the instance had threads of its own, which a fork has left behind.
  bool HasLostThreads() const {
    return threads_.is_orphaned != nullptr && threads_.is_orphaned(threads_.pool);
  }

  // Claims the instance for one call, unless another has it. Never waits.
  bool TryClaim() { return claim_.Try(); }
  void EndClaim() { claim_.End(); }

  // False if a function of the user's failed.
  bool Run(size_t function, const void* const* args, void* const* results) {
    const ScopedFloatMode mode(executable_.denormals);
    user_calls_.failed = nullptr;
    stacks_.RunOn(threads_.count, [&] { executable_.runs[function](context_, args, results); });
    return user_calls_.failed == nullptr;
  }

  const Context& context() const { return context_; }
  void set_sizes(const int64_t* sizes) { context_.sizes = sizes; }

  // The instance itself, its arena and its scratch.
  AddressRange memory() const {
    return {this, kArenaOffset + executable_.arena_bytes +
                      threads_.count * executable_.worker_scratch_bytes};
  }

 private:
  static constexpr size_t kAlignment = 64;
  static constexpr size_t kArenaOffset = kOverheadBytes - kAlignment;

  Instance(const Executable& executable, const Threads& threads, SpareStacks stacks,
           std::byte* arena, void* allocation, uint64_t seed, const Bindings& bindings)
      : executable_(executable),
        context_{Workers(ParallelFor, this, threads.count, arena + executable.arena_bytes,
                         executable.worker_scratch_bytes),
                 arena,
                 random_state_,
                 At<const void*>(arena, executable.weights_offset),
                 &user_calls_,
                 bindings.sizes},
        threads_(threads),
        stacks_(stacks),
        allocation_(allocation),
        random_state_{seed, 0},
        user_calls_{bindings.user_data} {
    for (size_t i = 0; i < bindings.weight_count; ++i) context_.weights[i] = bindings.weights[i];
    if (executable_.prepare == nullptr) return;
    const ScopedFloatMode mode(executable_.denormals);
    stacks_.RunOn(threads_.count, [&] { executable_.prepare(context_); });
  }

  // The pool's loop, with each task in the model's floating-point mode.
  static void ParallelFor(void* instance, size_t tasks, Workers::Task task, void* closure) {
    const Instance& self = *static_cast<Instance*>(instance);
    struct Loop {
      Workers::Task task;
      void* closure;
      Denormals denormals;
      SpareStacks stacks;
    } loop{task, closure, self.executable_.denormals, self.stacks_};
    const auto task_in_mode = [](void* erased, size_t index, size_t worker) {
      const Loop& running = *static_cast<Loop*>(erased);
      const ScopedFloatMode mode(running.denormals);
      running.stacks.RunOn(worker, [&] { running.task(running.closure, index, worker); });
    };
    self.threads_.parallel_for(self.threads_.pool, tasks, task_in_mode, &loop);
  }

  Executable executable_;
  Context context_;
  Threads threads_;
  SpareStacks stacks_;  // One for each worker's tasks, and the last for the run itself.
  void* allocation_;    // Null if the caller owns the block.
  uint64_t random_state_[2];
  UserCalls user_calls_;
  Claim claim_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_INSTANCE_H_
