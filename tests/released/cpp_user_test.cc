// Uses each name of the C++ interface, and runs c_user.c.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <utility>
#include <vector>

#include "meter.h"
#include "mixer.h"

extern "C" {
const char* StatusesKeepTheirNumbers();
const char* TablesDescribeTheBuffers();
const char* RunsWithEveryOption();
}

namespace {

TEST(CInterface, IsAsReleased) {
  EXPECT_STREQ(StatusesKeepTheirNumbers(), "");
  EXPECT_STREQ(TablesDescribeTheBuffers(), "");
  EXPECT_STREQ(RunsWithEveryOption(), "");
}

void ExpectRuns(meter::Model model) {
  ASSERT_EQ(model.status(), METER_OK) << model.error();
  std::vector<float> state = {1, 2};
  int32_t count = 0;
  meter::Args args;
  args.state = meter::Span<const float, 2>(state.data(), state.size());
  args.gain = 3;
  meter::Results results;
  results.next_state = state;
  results.result_1 = count;
  const meter::Status status = model.Run(args, results);
  EXPECT_EQ(status, METER_OK);
  EXPECT_THAT(state, testing::ElementsAre(1113, 2226));
  EXPECT_EQ(*results.result_1.get(), 2);

  meter::Profile profile = model.profile();
  EXPECT_GT(profile.size(), 0U);
  for (const meter::KernelProfile& kernel : profile) EXPECT_EQ(kernel.calls, profile.runs());
  profile.Print(stdout);
  profile.Reset();
  EXPECT_EQ(profile.runs(), 0U);
}

TEST(CppInterface, IsAsReleased) {
  const float bound[] = {10, 20};
  meter::Weights weights;
  weights.bound = meter::WeightSpan<float, 2>(bound);
  meter::Options options = meter_default_options();
  ExpectRuns(meter::Model(weights, /*threads=*/1));
  ExpectRuns(meter::Model(weights, options));
  ExpectRuns(meter::Model(BOUND_WEIGHTS, /*threads=*/1));
  options.weights_file = BOUND_WEIGHTS;
  ExpectRuns(meter::Model(options));
}

TEST(CppInterface, TakesBuffersInEachWayThatItDid) {
  const std::array<float, 2> bound = {10, 20};
  meter::Model first(meter::Weights{.bound = bound});
  meter::Model model = std::move(first);
  const float state[1][2] = {{1, 2}};
  std::vector<float> next(2);
  int32_t count = 0;
  EXPECT_EQ(model.Run({.state = state, .gain = 3}, {next, count}), METER_OK);
  EXPECT_THAT(next, testing::ElementsAre(1113, 2226));
  EXPECT_EQ(model.Run({std::vector<float>{2, 1}, 1}, {{next.data(), 2}, {&count, 1}}), METER_OK);
  EXPECT_THAT(next, testing::ElementsAre(1112, 2221));
  EXPECT_EQ(model.Run({{state[0], 1}, 1}, {next, count}), METER_WRONG_SIZE);
}

TEST(CppInterface, NamesFieldsAsReleased) {
  mixer::Args args;
  args.x = 0;
  args.x_2 = 5;  // X, which gives way to x.
  args.params_transformer_encoder_layer_0_self_attention_output_gain = 3;
  float mixed = 0;
  EXPECT_EQ(mixer::Model().Run(args, {mixed}), MIXER_OK);
  EXPECT_EQ(mixed, 15);
  args.x = 1;
  EXPECT_EQ(mixer::Model(/*threads=*/2).Run(args, {mixed}), MIXER_OK);
  EXPECT_EQ(mixed, 12);
}

}  // namespace
