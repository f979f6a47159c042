// The functions that --custom-call binds.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <string>
#include <vector>

#include "calls.h"

namespace {

using testing::ElementsAre;

struct Log {
  std::vector<int32_t> counts;
  std::vector<std::string> shapes;
  std::vector<float> values;
  std::string config;
};

std::string ToString(const hlo2cpp_shape& shape) {
  std::string text = shape.type;
  for (size_t i = 0; i < shape.rank; ++i) text += " " + std::to_string(shape.dims[i]);
  return text;
}

}  // namespace

// Fails at 13.
int CountDown(const hlo2cpp_call* call) {
  const int32_t count = *static_cast<const int32_t*>(call->args[0]);
  static_cast<Log*>(call->user_data)->counts.push_back(count);
  *static_cast<int32_t*>(call->results[0]) = count - 1;
  return count == 13 ? -1 : 0;
}

int Describe(const hlo2cpp_call* call) {
  Log& log = *static_cast<Log*>(call->user_data);
  for (size_t i = 0; i < call->num_args; ++i) log.shapes.push_back(ToString(call->arg_shapes[i]));
  for (size_t i = 0; i < call->num_results; ++i)
    log.shapes.push_back(ToString(call->result_shapes[i]));
  const auto* values = static_cast<const float*>(call->args[0]);
  log.values.assign(values, values + call->arg_shapes[0].element_count);
  log.config = call->config;
  *static_cast<std::complex<float>*>(call->results[0]) = {7, 8};
  *static_cast<int32_t*>(call->results[1]) = 0;
  return 0;
}

namespace {

class CustomCalls : public testing::Test {
 protected:
  calls::Options Options() {
    calls::Options options = calls_default_options();
    options.user_data = &log;
    return options;
  }
  calls::Status Run(int32_t start) { return model.Run({start, x}, {end, imaginary}); }

  Log log;
  calls::Model model{Options()};
  float x[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int32_t end = -1;
  float imaginary = 0;
};

TEST_F(CustomCalls, GetTheirOperandsShapesAndConfiguration) {
  ASSERT_EQ(Run(3), CALLS_OK);
  EXPECT_THAT(log.counts, ElementsAre(3, 2, 1));
  EXPECT_THAT(log.shapes, ElementsAre("f32 3 2", "u8 0", "s32", "s32", "c64 1", "s32"));
  EXPECT_THAT(log.values, ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_EQ(log.config, "a, \"b\"");
  EXPECT_EQ(end, 0);
  EXPECT_EQ(imaginary, 8);
}

TEST_F(CustomCalls, AFailureEndsThatRunAlone) {
  EXPECT_EQ(Run(15), CALLS_CUSTOM_CALL_FAILED);
  EXPECT_THAT(log.counts, ElementsAre(15, 14, 13));
  EXPECT_TRUE(log.shapes.empty());
  EXPECT_EQ(Run(1), CALLS_OK);
}

}  // namespace
