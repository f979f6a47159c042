// Instances, with their threads and their floating-point mode.
#include "runtime/instance.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <memory>
#include <thread>
#include <vector>

#include "runtime/system/denormals.h"
#include "runtime/thread_pool.h"

namespace hlo2cpp::runtime {
namespace {

class Pool {
 public:
  explicit Pool(size_t workers) : pool_(ThreadPool::Create(workers), ThreadPool::Destroy) {}

  template <typename Body>
  void Run(size_t tasks, Body body) {
    const auto task = [](void* erased, size_t index, size_t worker) {
      (*static_cast<Body*>(erased))(index, worker);
    };
    ThreadPool::ParallelFor(pool_.get(), tasks, task, &body);
  }

 private:
  std::unique_ptr<void, void (*)(void*)> pool_;
};

void WaitUntil(const std::atomic<size_t>& counter, size_t value) {
  while (counter < value) std::this_thread::yield();
}

TEST(ThreadPool, RunsEachTaskOnceAndNoWorkerTwiceAtOnce) {
  for (const size_t workers : {1, 2, 5}) {
    Pool pool(workers);
    std::vector<std::atomic<int>> busy(workers);
    for (size_t round = 0; round < 2000; ++round) {
      std::vector<int> runs(round % 67);
      pool.Run(runs.size(), [&](size_t index, size_t worker) {
        ASSERT_LT(worker, workers);
        EXPECT_EQ(busy[worker]++, 0);
        ++runs[index];
        --busy[worker];
      });
      ASSERT_EQ(runs, std::vector<int>(runs.size(), 1));
    }
  }
}

TEST(ThreadPool, WakesSleepingWorkersAndGivesEachItsOwnTask) {
  Pool pool(3);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    std::atomic<size_t> begun = 0;
    pool.Run(3, [&](size_t index, size_t worker) {
      EXPECT_EQ(index, worker);
      ++begun;
      WaitUntil(begun, 3);
    });
  }
}

TEST(ThreadPool, StealsTheTasksOfAWorkerThatIsHeldUp) {
  constexpr size_t kTasks = 31;
  for (const size_t held_up : {0, 1}) {
    Pool pool(2);
    std::atomic<size_t> done = 0;
    size_t share = 0;
    pool.Run(kTasks, [&](size_t /*index*/, size_t worker) {
      if (worker == held_up && ++share == 1) WaitUntil(done, kTasks - 1);
      ++done;
    });
    EXPECT_LE(share, 1U);
  }
}

#if defined(__SSE2__) || defined(__aarch64__)

bool FlushesDenormals() {
  volatile float smallest_normal = 0x1p-126F;
  volatile float denormal = 0x1p-130F;
  volatile float result = smallest_normal / 2;
  volatile float scaled = denormal * 0x1p30F;
  return result == 0 && scaled == 0;
}

TEST(ScopedFloatMode, FlushesOrKeepsDenormalsAndRestoresTheMode) {
  ASSERT_FALSE(FlushesDenormals());
  {
    const ScopedFloatMode flush(Denormals::kFlush);
    EXPECT_TRUE(FlushesDenormals());
    {
      const ScopedFloatMode keep(Denormals::kKeep);
      EXPECT_FALSE(FlushesDenormals());
    }
    EXPECT_TRUE(FlushesDenormals());
  }
  EXPECT_FALSE(FlushesDenormals());
}

TEST(ScopedFloatMode, RoundsToNearestWhateverTheCallerDoes) {
  volatile float one = 1;
  volatile float inside = 0;
  volatile float after = 0;
  std::fesetround(FE_UPWARD);
  {
    const ScopedFloatMode mode(Denormals::kFlush);
    inside = one + 0x1p-30F;
  }
  after = one + 0x1p-30F;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(+inside, 1);
  EXPECT_GT(+after, 1);
}

TEST(Instance, FlushesDenormalsOnTheThreadsOfALentPool) {
  const Executable::Run run = [](const Context& context, const void* const* /*args*/,
                                 void* const* results) {
    context.workers.Run(2, [&](size_t index, std::byte* /*scratch*/) {
      static_cast<bool*>(results[0])[index] = FlushesDenormals();
    });
  };
  Pool pool(2);
  const auto parallel_for = [](void* lent, size_t tasks, Workers::Task task, void* closure) {
    std::atomic<size_t> begun = 0;
    static_cast<Pool*>(lent)->Run(tasks, [&](size_t index, size_t worker) {
      ++begun;
      WaitUntil(begun, 2);
      task(closure, index, worker);
      EXPECT_EQ(FlushesDenormals(), worker == 0);  // Only the caller is within the run.
    });
  };
  Instance* instance = Instance::Create({nullptr, &run, 0, 0, Denormals::kFlush},
                                        {2, parallel_for, &pool}, nullptr, 0);
  bool flushed[2] = {};
  void* const results[] = {flushed};
  instance->Run(0, nullptr, results);
  Instance::Destroy(instance);
  EXPECT_TRUE(flushed[0] && flushed[1]);
  EXPECT_FALSE(FlushesDenormals());
}

#endif

TEST(Instance, FitsAnAlignedArenaAndScratchInTheCallersMemory) {
  constexpr size_t kArena = 192, kScratch = 128;
  const auto prepare = [](const Context& context) { context.arena[0] = std::byte{7}; };
  const Executable::Run run = [](const Context& context, const void* const* /*args*/,
                                 void* const* results) {
    *static_cast<const Context**>(results[0]) = &context;
  };
  for (size_t offset = 0; offset < 64; ++offset) {
    std::vector<std::byte> memory(offset + Instance::kOverheadBytes + kArena + kScratch);
    Instance* instance = Instance::Create({prepare, &run, kArena, kScratch, Denormals::kFlush}, {},
                                          &memory[offset], /*seed=*/42);
    const Context* context = nullptr;
    void* const results[] = {&context};
    instance->Run(0, nullptr, results);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(context->arena) % 64, 0U);
    EXPECT_EQ(context->arena[0], std::byte{7});
    EXPECT_EQ(context->workers.scratch(), context->arena + kArena);
    EXPECT_LE(context->workers.scratch() + kScratch, memory.data() + memory.size());
    EXPECT_EQ(context->random_state[0], 42U);
    Instance::Destroy(instance);
  }
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST(Instance, ReleasesItsThreadsWhenMemoryRunsOut) {
  bool released = false;
  const Threads threads = {2, nullptr, &released,
                           [](void* flag) { *static_cast<bool*>(flag) = true; }};
  const Executable huge = {nullptr, nullptr, SIZE_MAX / 4, 0, Denormals::kFlush};
  EXPECT_EQ(Instance::Create(huge, threads, nullptr, 0), nullptr);
  EXPECT_TRUE(released);
}
#endif

}  // namespace
}  // namespace hlo2cpp::runtime
