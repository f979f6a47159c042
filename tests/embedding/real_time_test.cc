// Replaces the C library's functions that allocate, lock or start threads with ones that count.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <thread>

#include "routines.h"
#include "routines_data.h"
#include "runtime/system/cores.h"
#include "sized.h"
#include "streaming.h"
#include "threadless.h"

namespace {

std::atomic<int> allocations, locks, thread_starts;

// The C library's own function. Looking it up allocates nothing.
template <auto* kReplacement>
auto* Original(const char* name) {
  static const auto original = reinterpret_cast<decltype(kReplacement)>(dlsym(RTLD_NEXT, name));
  return original;
}

}  // namespace

#define COUNT(counter, function, ...) (++(counter), Original<function>(#function)(__VA_ARGS__))

// NOLINTBEGIN(readability-identifier-naming): the C library's names.
extern "C" {
void* malloc(size_t size) noexcept { return COUNT(allocations, malloc, size); }
void* calloc(size_t count, size_t size) noexcept { return COUNT(allocations, calloc, count, size); }
void* realloc(void* old, size_t size) noexcept { return COUNT(allocations, realloc, old, size); }
void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return COUNT(allocations, aligned_alloc, alignment, size);
}
int posix_memalign(void** memory, size_t alignment, size_t size) noexcept {
  return COUNT(allocations, posix_memalign, memory, alignment, size);
}
void* mmap(void* address, size_t size, int access, int flags, int file, off_t offset) noexcept {
  return COUNT(allocations, mmap, address, size, access, flags, file, offset);
}
int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  return COUNT(locks, pthread_mutex_lock, mutex);
}
int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) noexcept {
  return COUNT(thread_starts, pthread_create, thread, attributes, body, argument);
}
}
// NOLINTEND(readability-identifier-naming)

namespace {

struct Counts {
  int allocations, locks, thread_starts;
};

template <typename Body>
Counts CountsDuring(const Body& body) {
  allocations = locks = thread_starts = 0;
  body();
  return {allocations, locks, thread_starts};
}

TEST(RealTime, NeitherStateNorAnErrorAllocatesOrLocks) {
  streaming::Model model;
  static streaming::OwnedState state;
  float block[32] = {1};
  int failures = 0;
  const Counts counts = CountsDuring([&] {
    for (int i = 0; i < 100; ++i) failures += model.Run({block}, {block}) != STREAMING_OK;
    failures += model.ReadState(state) + model.Reset() + model.WriteState(state) != STREAMING_OK;
    failures += model.Run({{block, 5}}, {block}) != STREAMING_WRONG_SIZE;
    failures += model.ResetState("none") != STREAMING_NO_SUCH_STATE;
  });
  EXPECT_EQ(failures, 0);
  EXPECT_EQ(counts.allocations + counts.locks + counts.thread_starts, 0);
}

TEST(RealTime, ChoosingSizesNeitherAllocatesNorLocks) {
  const float gain[3] = {};
  sized::Model model(sized::Weights{gain});
  float block[300] = {}, steps[99];
  int failures = 0;
  const Counts counts = CountsDuring([&] {
    for (size_t n = 1; n <= 100; ++n)
      failures += model.Stream({{block, 3 * n}}, {{block, 3 * n}, {steps, n - 1}}) != SIZED_OK;
    failures += model.SetSize("Frames", 7) + model.SetSizes({3, 4, 5}) != SIZED_OK;
    failures += model.SetSize("h", 6) != SIZED_BROKEN_ASSERTION;
    failures += model.Stream({{block, 6}}, {block, steps}) != SIZED_WRONG_SIZE;
  });
  EXPECT_EQ(failures, 0);
  EXPECT_EQ(counts.allocations + counts.locks + counts.thread_starts, 0);
}

// The caller takes the even tasks, and a thread that never sleeps the odd ones.
class SpinningPair {
 public:
  ~SpinningPair() {
    is_stopping_ = true;
    helper_.join();
  }

  static void ParallelFor(void* pool, size_t tasks, routines_task task, void* closure) {
    auto& self = *static_cast<SpinningPair*>(pool);
    self.loop_ = {tasks, task, closure};
    ++self.loops_begun;
    self.Work(0);
    while (self.loops_helped_ != self.loops_begun) std::this_thread::yield();
  }

  std::atomic<int> loops_begun = 0;

 private:
  void Work(size_t worker) const {
    for (size_t i = worker; i < loop_.tasks; i += 2) loop_.task(loop_.closure, i, worker);
  }

  void Help() {
    for (; !is_stopping_; std::this_thread::yield()) {
      if (loops_helped_ == loops_begun) continue;
      Work(1);
      ++loops_helped_;
    }
  }

  struct {
    size_t tasks;
    routines_task task;
    void* closure;
  } loop_ = {};
  std::atomic<int> loops_helped_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::thread helper_{&SpinningPair::Help, this};
};

routines::Status Run(routines::Model model, RoutinesData& data) {
  return model.Run({data.x}, {data.shares, data.factor});
}

TEST(RealTime, WithTheCallersArenaAndPoolNothingAllocatesLocksOrStartsAThread) {
  static char arena[ROUTINES_ARENA_SIZE(2)];
  SpinningPair pool;
  routines::Options options = routines_default_options();
  options.threads = 2;
  options.arena = arena;
  options.arena_size = sizeof(arena);
  options.parallel_for = SpinningPair::ParallelFor;
  options.pool = &pool;
  RoutinesData data;
  routines::Status status = ROUTINES_NULL_POINTER;
  const Counts counts = CountsDuring([&] {
    status = ::Run(routines::Model({data.w, data.filter}, options), data);
  });
  EXPECT_EQ(status, ROUTINES_OK);
  EXPECT_EQ(counts.allocations, 0);
  EXPECT_EQ(counts.locks, 0);
  EXPECT_EQ(counts.thread_starts, 0);
  EXPECT_GT(pool.loops_begun, 3);

  RoutinesData serial;
  EXPECT_EQ(::Run(routines::Model({data.w, data.filter}), serial), ROUTINES_OK);
  EXPECT_TRUE(data.HasResultsOf(serial));
}

// Linux gives a thread's state after its name: R if it wants a core, S if it sleeps.
int SleepingThreads() {
  int count = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string line;
    std::getline(std::ifstream(thread.path() / "stat"), line);
    count += line.find(") S ") != std::string::npos ? 1 : 0;
  }
  return count;
}

// This also shows that the counters see what they should.
TEST(RealTime, AnInstancesOwnWorkersSleepWhenIdleAndItsRunsAllocateNothing) {
  const int helpers = std::min(3, static_cast<int>(hlo2cpp::runtime::AvailableCores())) - 1;
  if (helpers == 0) GTEST_SKIP() << "One core gets no workers.";
  RoutinesData data;
  std::optional<routines::Model> model;
  const Counts creation = CountsDuring([&] {
    model.emplace(routines::Weights{data.w, data.filter}, 3);
  });
  EXPECT_GT(creation.allocations, 0);
  EXPECT_EQ(creation.thread_starts, helpers);

  for (int round = 0; round < 2; ++round) {
    for (int poll = 0; poll < 30'000 && SleepingThreads() < helpers; ++poll) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ASSERT_EQ(SleepingThreads(), helpers);
    const Counts run = CountsDuring([&] {
      (void)model->Run({data.x}, {data.shares, data.factor});
    });
    EXPECT_EQ(run.allocations, 0);
    EXPECT_GT(run.locks, 0);  // To wake them.
  }
}

TEST(RealTime, NoMoreThreadsStartThanThereAreCoresToRunThem) {
  const RoutinesData data;
  const auto thread_starts_of_many = [&] {
    return CountsDuring([&] {
             EXPECT_EQ(routines::Model({data.w, data.filter}, 5000).status(), ROUTINES_OK);
           })
        .thread_starts;
  };
  EXPECT_EQ(thread_starts_of_many() + 1, hlo2cpp::runtime::AvailableCores());
  std::thread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(thread_starts_of_many(), 0);
  }).join();
}

TEST(RealTime, WithoutThreadsTheCallerDoesAllTheWork) {
  const std::vector<float> x(1023 * 1021, 4);
  std::vector<float> y(x.size());
  const Counts counts = CountsDuring([&] { (void)threadless::Model(3).Run({x}, {y}); });
  EXPECT_EQ(counts.thread_starts, 0);
  EXPECT_FLOAT_EQ(y.back(), 3.14159265F);
}

}  // namespace
