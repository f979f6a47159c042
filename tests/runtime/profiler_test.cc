#include "runtime/profiler.h"

#include <gtest/gtest.h>

#include <cstdio>

#include "runtime/profile_report.h"

namespace hlo2cpp::runtime {
namespace {

struct Record {
  const char *kind, *shape, *ops, *hlo_lines, *source_lines;
  double flops, bytes;
  uint64_t calls;
  double seconds;
};

// NOLINTBEGIN(readability-identifier-naming): the standard's names.
struct SlowClock {
  using time_point = std::chrono::steady_clock::time_point;
  static time_point now() { return time += std::chrono::milliseconds(250); }
  static inline time_point time;
};
// NOLINTEND(readability-identifier-naming)

void Work(int seconds) { SlowClock::time += std::chrono::seconds(seconds); }

TEST(Profiler, ChargesEachKernelItsOwnTimeWithoutTheClocks) {
  const Record blank[3] = {};
  Profiler<Record, 3, SlowClock> profiler(blank);
  Work(100);
  profiler.StartRun();
  Work(7);
  profiler.Finish(0);
  for (int tile = 0; tile < 4; ++tile) {
    Work(1);
    profiler.Charge(1);
    Work(2);
    profiler.Charge(2);
  }
  profiler.Finish(1, /*count=*/2);
  const double expected[] = {7, 4, 8};
  for (size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(profiler.records()[i].seconds, expected[i]);
    EXPECT_EQ(profiler.records()[i].calls, 1U);
  }
}

TEST(PrintProfile, ListsTheSlowestFirstAndSumsUpTheRest) {
  const Record records[] = {
      {"copy", "f32[9]", "x", "", "", 0, 1e6, 6, 0.001},
      {"loops", "f32[3]", "never", "4", "", 1, 1, 0, 0},
      {"dot", "f32[2,3]", "sum dot", "5-6", "net.py:3", 3e7, 1.5e6, 2, 0.003},
      {"scalars", "s32[]", "next", "9", "", 1, 8, 2, 1e-9},
  };
  char text[1000] = {};
  std::FILE* out = fmemopen(text, sizeof(text), "w");
  PrintProfile("net", records, 4, 2, out);
  std::fclose(out);
  EXPECT_STREQ(text, R"(Profile of net: 2 runs
 time/run  share    calls  GFLOP/s     GB/s  kernel
   1.5 ms  75.0%        1     20.0      1.0  #2 dot f32[2,3]: sum dot
                                             net.py:3; HLO 5-6
 500.0 us  25.0%        3        -      6.0  #0 copy f32[9]: x
   2.0 ms in all, with 1 more under 0.1% each
)");
}

}  // namespace
}  // namespace hlo2cpp::runtime
