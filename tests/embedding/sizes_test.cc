// One library whose sizes are chosen at run time, with two functions, a state and a bound weight.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <type_traits>
#include <vector>

#if __has_include(<eigen3/Eigen/Core>)
#include <eigen3/Eigen/Core>
#endif

#include "sized.h"
#include "tests/support/guarded_buffer.h"

namespace {

using hlo2cpp::GuardedBuffer;
using testing::ElementsAre;
using testing::HasSubstr;
using Floats = std::vector<float>;

constexpr float kGain[3] = {2, 3, 4};

static_assert(std::is_assignable_v<sized::Span<const float, sized::kUpTo, 9>&, Floats&>);
static_assert(!std::is_assignable_v<sized::Span<const float, sized::kUpTo, 9>&, Floats>);

class SizedModel : public testing::Test {
 protected:
  std::vector<int64_t> Current() const {
    const sized::Sizes sizes = model_.sizes();
    return {sizes.frames, sizes.h, sizes.w};
  }
  std::string Error() const { return model_.error(); }

  sized::Status Stream(size_t x, size_t y, size_t steps) {
    Floats given(x), scaled(y), differences(steps);
    return model_.Stream({given}, {scaled, differences});
  }

  sized::Model model_{sized::Weights{kGain}};
};

TEST_F(SizedModel, EachSizeStartsAtItsBound) {
  EXPECT_THAT(Current(), ElementsAre(SIZED_BOUND_FRAMES, 7, 9));
  EXPECT_STREQ(sized_size_info(SIZED_SIZE_FRAMES)->name, "Frames");
  EXPECT_EQ(sized_size_info(SIZED_SIZE_W)->least, 2);
  EXPECT_EQ(sized_size_info(SIZED_NUM_SIZES), nullptr);
  EXPECT_EQ(model_.result_length_stream(SIZED_STREAM_RESULT_STEPS), 99);
  ASSERT_EQ(model_.SetSize("Frames", 5), SIZED_OK);
  EXPECT_EQ(model_.result_length_stream(SIZED_STREAM_RESULT_STEPS), 4);
  EXPECT_EQ(model_.arg_info_stream(SIZED_STREAM_ARG_X)->bytes, 60);
  EXPECT_EQ(sized_stream_arg_info(SIZED_STREAM_ARG_X)->dims[0], 100);
}

TEST_F(SizedModel, ARunKeepsWithinItsBuffersAndCarriesTheState) {
  float expected_total = 0;
  for (const size_t frames : {37, 1, 100, 2, 17}) {
    for (const auto guard : {GuardedBuffer::Guard::kBefore, GuardedBuffer::Guard::kAfter}) {
      GuardedBuffer memory[] = {
          {12 * frames, guard}, {12 * frames, guard}, {4 * (frames - 1), guard}};
      const auto floats = [&](size_t i) { return reinterpret_cast<float*>(memory[i].data()); };
      float *x = floats(0), *y = floats(1), *steps = floats(2);
      std::iota(x, x + 3 * frames, 0.0f);
      memory[0].MakeReadOnly();
      ASSERT_EQ(model_.Stream({{x, 3 * frames}}, {{y, 3 * frames}, {steps, frames - 1}}), SIZED_OK)
          << Error();
      for (size_t i = 0; i < 3 * frames; ++i) ASSERT_EQ(y[i], x[i] * kGain[i % 3]);
      EXPECT_EQ(Floats(steps, steps + frames - 1), Floats(frames - 1, 3));
      for (size_t i = 0; i < frames; ++i) expected_total += x[3 * i];
    }
  }
  sized::OwnedState state;
  ASSERT_EQ(model_.ReadState(state), SIZED_OK);
  EXPECT_EQ(state.total[0], expected_total);
}

TEST_F(SizedModel, OverlapIsJudgedAtTheCurrentSizes) {
  float all[13] = {1, 1, 1, 5, 5, 5};
  EXPECT_EQ(model_.Stream({{all, 6}}, {{all + 6, 6}, {all + 12, 1}}), SIZED_OK);
  EXPECT_EQ(model_.Stream({{all, 6}}, {{all + 5, 6}, {all + 12, 1}}), SIZED_OVERLAPPING_BUFFERS);
  EXPECT_THAT(Error(), HasSubstr("'y' (f32[2,3])"));
  ASSERT_EQ(model_.Stream({{all, 6}}, {{all, 6}, {all + 6, 1}}), SIZED_OK);
  EXPECT_THAT(Floats(all, all + 7), ElementsAre(2, 3, 4, 10, 15, 20, 4));
}

TEST_F(SizedModel, ARefusedSizeIsNamedAndChangesNothing) {
  ASSERT_EQ(model_.SetSizes({5, 3, 4}), SIZED_OK);
  EXPECT_EQ(model_.SetSize("Frames", 101), SIZED_SIZE_OUT_OF_RANGE);
  EXPECT_EQ(Error(), "the size 'Frames' cannot be 101; it goes from 1 to its bound, 100");
  EXPECT_EQ(model_.SetSize("w", 1), SIZED_SIZE_OUT_OF_RANGE);
  EXPECT_EQ(model_.SetSize("h", INT64_MIN), SIZED_SIZE_OUT_OF_RANGE);
  EXPECT_EQ(model_.SetSize("n", 1), SIZED_NO_SUCH_SIZE);
  EXPECT_EQ(Error(), "no size is named 'n'; the model has 'Frames', 'h', 'w'");
  EXPECT_EQ(model_.SetSize(nullptr, 1), SIZED_NULL_POINTER);
  EXPECT_EQ(model_.SetSize("h", 6), SIZED_BROKEN_ASSERTION);
  EXPECT_EQ(Error(), "h = 6, w = 4 breaks the assertion h <= w (for a wide image)");
  EXPECT_EQ(model_.SetSizes({9, 6, 5}), SIZED_BROKEN_ASSERTION);
  EXPECT_THAT(Current(), ElementsAre(5, 3, 4));
  EXPECT_EQ(model_.SetSizes({5, 6, 7}), SIZED_OK);
}

TEST_F(SizedModel, LengthsThatNoSizeFitsAreRefused) {
  ASSERT_EQ(Stream(15, 15, 4), SIZED_OK);
  EXPECT_EQ(Stream(21, 18, 6), SIZED_WRONG_SIZE);
  EXPECT_EQ(Error(),
            "the result 'y' (f32[Frames,3]) was given 18 elements, but has 21; the argument 'x' "
            "has Frames = 7");
  EXPECT_EQ(Stream(16, 16, 4), SIZED_WRONG_SIZE);
  EXPECT_THAT(Error(), HasSubstr("16 elements, which fits no 'Frames' from 1 to its bound, 100"));
  EXPECT_EQ(Stream(303, 303, 100), SIZED_SIZE_OUT_OF_RANGE);
  EXPECT_EQ(Stream(0, 0, 0), SIZED_SIZE_OUT_OF_RANGE);
  float x[3] = {};
  EXPECT_EQ(model_.Stream({{x, SIZE_MAX}}, {x, {x, 0}}), SIZED_WRONG_SIZE);
  EXPECT_EQ(model_.Stream({{x, SIZE_MAX - 1}}, {x, {x, 0}}), SIZED_SIZE_OUT_OF_RANGE);
  EXPECT_EQ(model_.Stream({x}, {}), SIZED_WRONG_SIZE);
  EXPECT_EQ(Error(), "the result 'y' (up to f32[100,3]) was not set");
  EXPECT_EQ(model_.sizes().frames, 5);
}

TEST_F(SizedModel, SizesThatLengthsDoNotSettleMustBeSet) {
  const std::vector<int32_t> image = {1, 2, 3, 4, 5, 6};
  std::vector<int32_t> turned(6);
  int32_t rim = 0;
  EXPECT_EQ(model_.Turn({image}, {turned, rim}), SIZED_AMBIGUOUS_SIZES);
  EXPECT_THAT(Error(), HasSubstr("has 63 at h = 7, w = 9; the buffers do not settle 'h', 'w'"));
  ASSERT_EQ(model_.SetSizes({1, 2, 3}), SIZED_OK);
  ASSERT_EQ(model_.Turn({image}, {turned, rim}), SIZED_OK);
  EXPECT_THAT(turned, ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_EQ(rim, 10);
}

TEST_F(SizedModel, AShapeSettlesEachOfItsSizes) {
  const int32_t wide[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int32_t tall[3][2] = {}, other[2][3] = {}, rim = 0;
  ASSERT_EQ(model_.Turn({wide}, {tall, rim}), SIZED_OK);
  EXPECT_THAT(tall[2], ElementsAre(3, 6));
  EXPECT_EQ(model_.Turn({wide}, {other, rim}), SIZED_WRONG_SIZE);
  EXPECT_THAT(Error(), HasSubstr("was given the shape [2,3], but has the shape [3,2]"));
  EXPECT_EQ(model_.Turn({tall}, {other, rim}), SIZED_BROKEN_ASSERTION);
#ifdef EIGEN_CORE_H
  Eigen::Matrix<int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> image(3, 5);
  Eigen::MatrixXi columns(3, 5);
  image.setRandom();
  ASSERT_EQ(model_.Turn({image}, {columns.transpose(), rim}), SIZED_OK);
  EXPECT_EQ(columns, image);
  EXPECT_EQ(model_.Turn({columns}, {image, rim}), SIZED_WRONG_LAYOUT);
#endif
}

TEST_F(SizedModel, OwnedResultsTakeTheLengthsOfTheRun) {
  sized::OwnedStreamArgs args;
  EXPECT_FALSE(args.x.resize(301));
  ASSERT_TRUE(args.x.resize(6));
  std::iota(args.x.begin(), args.x.end(), 1.0f);
  auto returned = model_.Stream(args);
  ASSERT_TRUE(returned) << Error();
  EXPECT_THAT(Floats(returned->y.begin(), returned->y.end()), ElementsAre(2, 6, 12, 8, 15, 24));
  EXPECT_EQ(returned->steps.size(), 1);
  ASSERT_TRUE(args.x.resize(30));
  ASSERT_EQ(model_.Stream(args, *returned), SIZED_OK);
  EXPECT_EQ(returned->steps.size(), 9);
}

TEST_F(SizedModel, TheProfileHasNoRatesAwayFromTheBounds) {
  const auto bytes = [&] {
    double sum = 0;
    for (const sized::KernelProfile& kernel : model_.profile()) sum += kernel.bytes;
    return sum;
  };
  ASSERT_EQ(Stream(3, 3, 0), SIZED_OK);
  EXPECT_EQ(bytes(), 0);
  model_.profile().Reset();
  ASSERT_EQ(Stream(300, 300, 99), SIZED_OK);
  EXPECT_GE(bytes(), 2400);
}

TEST(SizedInstance, TheCInterfaceRunsAtTheSizesThatWereSet) {
  const void* const weights[] = {kGain};
  sized_options options = sized_default_options();
  options.weights = weights;
  options.num_weights = 1;
  sized_instance* instance = nullptr;
  ASSERT_EQ(sized_create_with(&options, &instance), SIZED_OK);
  ASSERT_EQ(sized_set_size(instance, "Frames", 1), SIZED_OK);
  float x[4] = {1, 2, 3, 4};
  void* const buffers[] = {x, nullptr};  // The steps are empty.
  EXPECT_EQ(sized_run_stream(instance, buffers, 1, buffers, 2), SIZED_OK);
  EXPECT_THAT(x, ElementsAre(2, 6, 12, 4));

  sized_extent extents[] = {{SIZED_ANY_LENGTH, nullptr}, {SIZED_ANY_LENGTH, nullptr}, {6, nullptr}};
  EXPECT_EQ(sized_fit_sizes_stream(instance, extents, 2), SIZED_WRONG_COUNT);
  EXPECT_EQ(sized_fit_sizes_stream(instance, extents, 3), SIZED_OK);
  EXPECT_EQ(extents[0].length, 21);
  EXPECT_EQ(sized_get_size(instance, "Frames"), 7);
  EXPECT_EQ(sized_get_size(instance, "frames"), -1);
  EXPECT_EQ(sized_run_stream(instance, buffers, 1, buffers, 2), SIZED_NULL_POINTER);
  EXPECT_EQ(sized_set_sizes(instance, nullptr, SIZED_NUM_SIZES), SIZED_NULL_POINTER);
  sized_destroy(instance);
}

}  // namespace
