// Built with ThreadSanitizer, which fails the program if it sees a race.
#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "raced.h"
#include "raced_wide.h"
#include "routines_data.h"

namespace {

void RunRoutines(const RoutinesData& shared, int threads, RoutinesData& own) {
  raced::Model model({.w = shared.w, .filter = shared.filter}, threads);
  EXPECT_EQ(model.Run({shared.x}, {own.shares, own.factor}), RACED_OK);
}

void RunWide(const std::vector<float>& x, int threads, std::vector<float>& y) {
  raced_wide::Model model(threads);
  y.resize(x.size());
  for (int run = 0; run < 2; ++run) EXPECT_EQ(model.Run({x}, {y}), RACED_WIDE_OK);
}

TEST(Instances, OfSeveralModelsAreCreatedAndRunAtOnce) {
  const RoutinesData shared;
  const std::vector<float> x = Noise(1023 * 1021);
  RoutinesData results[2];
  std::vector<float> y[2];
  std::vector<std::thread> callers;
  for (const int i : {0, 1}) {
    callers.emplace_back([&, i] { RunRoutines(shared, 1 + 2 * i, results[i]); });
    callers.emplace_back([&, i] { RunWide(x, 2 + i, y[i]); });
  }
  for (std::thread& caller : callers) caller.join();
  EXPECT_TRUE(results[0].HasResultsOf(results[1]));
  EXPECT_TRUE(y[0] == y[1]);
}

TEST(Instances, RunForOneCallerAtATimeAndTellTheOthers) {
  const std::vector<float> x = Noise(1023 * 1021);
  std::vector<float> expected;
  RunWide(x, 1, expected);
  raced_wide::Model model(2);
  const auto run_in_turn = [&] {
    std::vector<float> y(x.size());
    raced_wide::Status status = RACED_WIDE_BUSY;
    for (; status == RACED_WIDE_BUSY; std::this_thread::yield()) status = model.Run({x}, {y});
    EXPECT_EQ(status, RACED_WIDE_OK);
    EXPECT_TRUE(y == expected);
  };
  std::thread other(run_in_turn);
  run_in_turn();
  other.join();
}

}  // namespace
