// Uses generated headers as a program does, and so pins their public names.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <complex>
#include <thread>
#include <type_traits>
#include <vector>

#include "awkward.h"
#include "runtime/system/cores.h"
#include "wide.h"

extern "C" int HalveFromC(float x, float* y);

namespace {

using testing::ElementsAre;

static_assert(std::is_convertible_v<std::vector<float>&, awkward::Span<const float, 6>>);
static_assert(!std::is_convertible_v<std::vector<double>&, awkward::Span<const float, 6>>);
static_assert(!std::is_convertible_v<const std::vector<float>&, awkward::Span<float, 6>>);
static_assert(!std::is_convertible_v<float*, awkward::Span<float, 6>>);
static_assert(std::is_assignable_v<awkward::Span<const float, 6>&, std::vector<float>&>);
static_assert(!std::is_assignable_v<awkward::Span<const float, 6>&, std::vector<float>>);
static_assert(!std::is_assignable_v<awkward::Span<const float, 6>&, const std::array<float, 6>>);
static_assert(!std::is_copy_constructible_v<awkward::Model>);

class Awkward : public testing::Test {
 protected:
  float x[2][3] = {{1, 2, 3}, {4, 5, 6}};
  std::array<std::complex<float>, 1> z = {{{7, 8}}};
  std::vector<float> scaled = std::vector<float>(6);
  float imaginary = 0;
  float factor = 0;
  awkward::Args args = {.class_ = x, .errno_ = 2, .nothing = {}, .z = z};
  awkward::Results results = {.scaled = scaled, .imaginary_part = imaginary, .errno_ = factor};
  awkward::Model model;
};

TEST_F(Awkward, RunTakesArraysContainersAndScalarsByName) {
  ASSERT_EQ(model.Run(args, results), AWKWARD_OK);
  EXPECT_THAT(scaled, ElementsAre(2, 4, 6, 8, 10, 12));
  EXPECT_EQ(imaginary, 8);
  EXPECT_EQ(factor, 2);
}

TEST_F(Awkward, AnAliasedResultUpdatesItsArgument) {
  results.scaled = x;
  ASSERT_EQ(model.Run(args, results), AWKWARD_OK);
  EXPECT_THAT(x[1], ElementsAre(8, 10, 12));
}

TEST_F(Awkward, RunRefusesABufferOfAnotherSize) {
  results.scaled = {scaled.data(), 5};
  EXPECT_EQ(model.Run(args, results), AWKWARD_WRONG_SIZE);
  EXPECT_EQ(model.Run(args, {}), AWKWARD_WRONG_SIZE);
  EXPECT_EQ(factor, 0);
}

TEST_F(Awkward, RunRefusesAScalarThatWasNeverSet) {
  awkward::Args forgetful;
  forgetful.class_ = x;
  forgetful.z = z;
  EXPECT_EQ(model.Run(forgetful, results), AWKWARD_UNSET_SCALAR);
  forgetful.errno_ += 1;
  EXPECT_EQ(model.Run(forgetful, results), AWKWARD_UNSET_SCALAR);
  forgetful.errno_ = 0;
  EXPECT_EQ(model.Run(forgetful, results), AWKWARD_OK);
}

TEST_F(Awkward, AScalarActsAsItsValue) {
  const std::atomic<float> knob = 3;
  args.errno_ = knob;
  args.errno_ *= 2;
  const awkward::Args copy = args;
  ++args.errno_;
  ASSERT_EQ(model.Run(copy, results), AWKWARD_OK);
  EXPECT_EQ(factor, 6);
  EXPECT_EQ(args.errno_ + copy.errno_, 13);

  using Complex = std::complex<float>;
  const awkward::Scalar<Complex> numbers[] = {2.0F, {3, 4}, Complex(5, 6)};
  EXPECT_THAT(std::vector<Complex>(numbers, numbers + 3),
              ElementsAre(Complex(2), Complex(3, 4), Complex(5, 6)));
  static_assert(std::is_convertible_v<int, awkward::Scalar<uint16_t>>);
  static_assert(!std::is_convertible_v<float, awkward::Scalar<uint16_t>>);
}

TEST_F(Awkward, RunRefusesBuffersThatOverlapAndWritesNothing) {
  std::vector<float> memory(12, 1);
  args.class_ = {memory.data(), 6};
  results.scaled = {&memory[5], 6};  // The two may only be the very same.
  EXPECT_EQ(model.Run(args, results), AWKWARD_OVERLAPPING_BUFFERS);
  results.scaled = {&memory[6], 6};
  results.errno_ = memory[11];
  EXPECT_EQ(model.Run(args, results), AWKWARD_OVERLAPPING_BUFFERS);
  results.errno_ = args.errno_;
  EXPECT_EQ(model.Run(args, results), AWKWARD_OVERLAPPING_BUFFERS);
  EXPECT_THAT(memory, testing::Each(1));

  results.errno_ = factor;
  args.z = {reinterpret_cast<std::complex<float>*>(memory.data()), 1};
  EXPECT_EQ(model.Run(args, results), AWKWARD_OK);
}

TEST_F(Awkward, RunRefusesABufferInTheArena) {
  std::vector<float> arena(AWKWARD_ARENA_SIZE(1) / sizeof(float));
  awkward::Options options = awkward_default_options();
  options.arena = arena.data();
  options.arena_size = AWKWARD_ARENA_SIZE(1);
  awkward::Model lodger(options);
  EXPECT_EQ(lodger.Run(args, results), AWKWARD_OK);
  args.class_ = {&arena[arena.size() / 2], 6};
  EXPECT_EQ(lodger.Run(args, results), AWKWARD_OVERLAPPING_BUFFERS);
}

TEST_F(Awkward, OptionsOfAnotherSizeAreRefused) {
  for (const size_t size :
       {size_t{0}, sizeof(awkward::Options) - 8, sizeof(awkward::Options) + 8}) {
    awkward::Options options = awkward_default_options();
    options.size = size;
    EXPECT_EQ(awkward::Model(options).status(), AWKWARD_INVALID_OPTIONS);
  }
}

TEST_F(Awkward, DenormalsAreFlushedWithinARunAlone) {
  x[0][0] = 0x1p-126F;
  args.errno_ = 0.5F;
  ASSERT_EQ(model.Run(args, results), AWKWARD_OK);
  EXPECT_THAT(scaled, ElementsAre(0, 1, 1.5, 2, 2.5, 3));
  const volatile float half = 0.5F;
  EXPECT_GT(x[0][0] * half, 0);
}

TEST_F(Awkward, AModelMovesAndKeepsItsStatus) {
  awkward::Model other(-1);
  EXPECT_EQ(other.status(), AWKWARD_INVALID_OPTIONS);
  EXPECT_EQ(other.Run(args, results), AWKWARD_INVALID_OPTIONS);
  other = std::move(model);
  EXPECT_EQ(other.Run(args, results), AWKWARD_OK);
}

TEST_F(Awkward, TheCInterfaceChecksCountsAndPointers) {
  awkward_instance* instance = awkward_create(1);
  const void* in[] = {x, args.errno_.data(), nullptr, z.data()};
  void* out[] = {scaled.data(), &imaginary, &factor};
  EXPECT_EQ(awkward_run(instance, in, 4, out, 3), AWKWARD_OK);
  EXPECT_EQ(awkward_run(instance, in, 3, out, 3), AWKWARD_WRONG_COUNT);
  EXPECT_EQ(awkward_run(instance, in, 4, out, 2), AWKWARD_WRONG_COUNT);
  EXPECT_EQ(awkward_run(nullptr, in, 4, out, 3), AWKWARD_NULL_POINTER);
  EXPECT_EQ(awkward_run(instance, nullptr, 4, out, 3), AWKWARD_NULL_POINTER);
  out[2] = nullptr;
  EXPECT_EQ(awkward_run(instance, in, 4, out, 3), AWKWARD_NULL_POINTER);
  EXPECT_STREQ(awkward_status_message(AWKWARD_NULL_POINTER), "a pointer is null");
  awkward_destroy(instance);
  awkward_destroy(nullptr);
}

TEST_F(Awkward, TablesDescribeEachBuffer) {
  const awkward_array_info& first = *awkward_arg_info(AWKWARD_ARG_CLASS_);
  EXPECT_STREQ(first.name, "class");
  EXPECT_STREQ(first.type, "f32");
  EXPECT_THAT(std::vector(first.dims, first.dims + first.rank), ElementsAre(2, 3));
  EXPECT_EQ(first.bytes, 24U);
  EXPECT_EQ(awkward_result_info(AWKWARD_RESULT_SCALED)->alias, AWKWARD_ARG_CLASS_);
  EXPECT_EQ(awkward_result_info(AWKWARD_RESULT_IMAGINARY_PART)->alias, -1);
  EXPECT_EQ(awkward_arg_info(AWKWARD_NUM_ARGS), nullptr);
  EXPECT_EQ(awkward_result_info(AWKWARD_NUM_RESULTS), nullptr);
}

TEST(Halve, KeepsDenormalsWhenCalledFromC) {
  float y = 0;
  ASSERT_EQ(HalveFromC(0x1p-126F, &y), 0);
  EXPECT_EQ(y, 0x1p-127F);
}

std::vector<float> RunWide(wide::Model model) {
  std::vector<float> x(1023 * 1021);
  for (size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i % 97) - 40;
  std::vector<float> y(x.size());
  EXPECT_EQ(model.Run({x}, {y}), WIDE_OK);
  EXPECT_FLOAT_EQ(y[44], 3.14159265F);
  return y;
}

TEST(Wide, AnyThreadsGiveTheSameBits) {
  const std::vector<float> serial = RunWide(wide::Model());
  EXPECT_TRUE(RunWide(wide::Model(0)) == serial);
  EXPECT_TRUE(RunWide(wide::Model(3)) == serial);
}

TEST(Wide, ARunWithinARunIsRefused) {
  struct Reentrant {
    std::vector<float> x = std::vector<float>(1023 * 1021, 4);
    std::vector<float> y = x;
    wide::Model model;
    wide::Status inner = WIDE_OK;
  } state;
  wide::Options options = wide_default_options();
  options.threads = 2;
  options.pool = &state;
  options.parallel_for = [](void* pool, size_t tasks, wide_task task, void* closure) {
    auto& self = *static_cast<Reentrant*>(pool);
    self.inner = self.model.Run({self.x}, {self.y});
    while (tasks-- > 0) task(closure, tasks, 0);
  };
  state.model = wide::Model(options);
  for (int run = 0; run < 2; ++run) EXPECT_EQ(state.model.Run({state.x}, {state.y}), WIDE_OK);
  EXPECT_EQ(state.inner, WIDE_BUSY);
  EXPECT_FLOAT_EQ(state.y.back(), 3.14159265F);
}

// The status of a run in a child process, which then destroys the model. -1 if it hangs or crashes.
int StatusAfterFork(wide::Model& model) {
  const std::vector<float> x(1023 * 1021);
  std::vector<float> y(x.size());
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const int status = wide::Model(std::move(model)).Run({x}, {y});
    _exit(status);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(Wide, AForkCostsAnInstanceOnlyItsOwnThreads) {
  wide::Model serial;
  EXPECT_EQ(StatusAfterFork(serial), WIDE_OK);
  if (hlo2cpp::runtime::AvailableCores() == 1) GTEST_SKIP() << "One core gets no workers.";
  wide::Model threaded(2);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // For the worker to fall asleep.
  EXPECT_EQ(StatusAfterFork(threaded), WIDE_FORKED);
  RunWide(std::move(threaded));
}

TEST(Wide, RunsInTheCallersArenaAndPool) {
  size_t tasks_run = 0;
  std::vector<char> memory(WIDE_ARENA_SIZE(3) + 1);
  wide::Options options = wide_default_options();
  options.threads = 3;
  options.arena = memory.data() + 1;
  options.arena_size = wide_arena_size(3);
  options.pool = &tasks_run;
  options.parallel_for = [](void* pool, size_t tasks, wide_task task, void* closure) {
    *static_cast<size_t*>(pool) += tasks;
    while (tasks-- > 0) task(closure, tasks, tasks % 3);
  };
  EXPECT_EQ(options.arena_size, WIDE_ARENA_SIZE(3));
  EXPECT_TRUE(RunWide(wide::Model(options)) == RunWide(wide::Model()));
  EXPECT_GT(tasks_run, 1U);

  --options.arena_size;
  EXPECT_EQ(wide::Model(options).status(), WIDE_ARENA_TOO_SMALL);
  options.threads = 0;
  EXPECT_EQ(wide::Model(options).status(), WIDE_INVALID_OPTIONS);
}

}  // namespace
