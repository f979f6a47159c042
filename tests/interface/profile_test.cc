// The interface that --profile adds. tests/runtime has the arithmetic, with a clock of its own.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "profiled.h"
#include "wide.h"

#ifdef WIDE_PROFILED_KERNELS
#error "Only --profile defines this."
#endif

namespace {

using testing::HasSubstr;

class Profiled : public testing::TestWithParam<int> {
 protected:
  void Run(int32_t trips) { ASSERT_EQ(model.Run({.x = x, .trips = trips}, {y}), PROFILED_OK); }

  profiled::KernelProfile KernelThatComputes(std::string_view op) {
    for (const profiled::KernelProfile& kernel : model.profile()) {
      if (std::string_view(kernel.ops).substr(0, op.size()) == op) return kernel;
    }
    ADD_FAILURE() << "no kernel computes " << op;
    return {"", "", "", "", "", 0, 0, 0, 0};
  }

  std::vector<float> x = std::vector<float>(512 * 512, 1);
  std::vector<float> y = std::vector<float>(x.size());
  profiled::Model model{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Threads, Profiled, testing::Values(1, 3));

TEST_P(Profiled, CountsEachKernelsCallsUntilReset) {
  Run(3);
  Run(2);
  EXPECT_EQ(y.back(), 511 * 511);
  EXPECT_EQ(model.profile().runs(), 2U);
  const profiled::KernelProfile rest = KernelThatComputes("rest");
  EXPECT_EQ(rest.calls, 5U);
  EXPECT_GT(rest.seconds, 0);
  EXPECT_STREQ(rest.shape, "f32[512,512]");
  EXPECT_STREQ(rest.hlo_lines, "23-24");
  EXPECT_STREQ(rest.source_lines, "net.py:8 ops.py:21");
  EXPECT_EQ(rest.flops, 512 * 512);
  EXPECT_EQ(rest.bytes, 4 * (2 * 512 * 512 + 512));

  model.profile().Reset();
  EXPECT_EQ(model.profile().runs(), 0U);
  Run(0);
  EXPECT_EQ(KernelThatComputes("rest").calls, 0U);
  EXPECT_EQ(KernelThatComputes("rest").seconds, 0);
}

TEST_P(Profiled, PrintsAReport) {
  Run(1);
  testing::internal::CaptureStderr();
  model.profile().Print();
  const std::string report = testing::internal::GetCapturedStderr();
  EXPECT_THAT(report, HasSubstr("Profile of profiled: 1 run\n"));
  EXPECT_THAT(report, HasSubstr("net.py:8 ops.py:21; HLO 23-24"));
}

TEST(Profile, OfAModelThatFailedIsEmpty) {
  profiled::Model model(-1);
  EXPECT_EQ(model.profile().begin(), model.profile().end());
  EXPECT_EQ(model.profile().runs(), 0U);
  model.profile().Reset();
  model.profile().Print();
}

}  // namespace
