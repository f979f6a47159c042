// State in the instance, nested structures, and errors that name things.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <type_traits>
#include <vector>

#include "kept_world.h"
#include "passed_world.h"
#include "tally.h"

// Refuses a negative sum.
int Vet(const hlo2cpp_call* call) {
  const auto* sum = static_cast<const float*>(call->args[0]);
  std::copy_n(sum, 2, static_cast<float*>(call->results[0]));
  return sum[0] < 0 ? -7 : 0;
}

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr float kGravity[] = {0, 0, -10};

using WorldView = decltype(passed_world::StepArgs::world);
static_assert(std::is_assignable_v<WorldView&, passed_world::World&>);
static_assert(!std::is_assignable_v<WorldView&, passed_world::World>);
static_assert(std::is_assignable_v<passed_world::World&, passed_world::World>);

TEST(Structures, ASimulatorStepsOnANestedStateOfDozensOfArrays) {
  passed_world::Model model;
  passed_world::World world = model.Start({.height = 5.0F})->world;
  for (int i = 0; i < 100; ++i) world = model.Step({.gravity = kGravity, .world = world})->world;
  EXPECT_NEAR(world.time, 1, 1e-5);
  EXPECT_NEAR(world.bodies[15].position[2], 20 - 4.95, 1e-4);
  EXPECT_NEAR(world.bodies[15].velocity[2], -10, 1e-4);
  static_assert(PASSED_WORLD_STEP_NUM_ARGS == 34);
}

TEST(Structures, ViewsThatAreMadeOnceFollowAnUpdateInPlaceEvenOfAScalar) {
  passed_world::Model model;
  passed_world::OwnedStepResults owned;
  const passed_world::StepResults results = owned;
  const passed_world::StepArgs args = {.gravity = kGravity, .world = results.world};
  for (int i = 0; i < 3; ++i)
    ASSERT_EQ(model.Step(args, results), PASSED_WORLD_OK) << model.error();
  EXPECT_FLOAT_EQ(owned.world.time, 0.03F);
  EXPECT_FLOAT_EQ(owned.lowest, -0.003F);
}

TEST(Structures, AScalarThatIsGivenByItselfIsCopied) {
  passed_world::Model model;
  passed_world::StartArgs args;
  args.height = model.Start({.height = 5.0F})->world.time;
  passed_world::Array<float> height = 7;
  const passed_world::StartArgs other = {.height = height};
  height = 9;
  EXPECT_EQ(model.Start(args)->world.bodies[1].position[2], 1);
  EXPECT_EQ(model.Start(other)->world.bodies[1].position[2], 8);
}

TEST(Structures, AnArrayIsSetByItsFlatNameOrItsNestedOne) {
  passed_world::Model model;
  const passed_world::World world;
  passed_world::StepArgs args = {.gravity = kGravity, .world = world};
  args.world_time = 2.0F;
  EXPECT_EQ(model.Step(args).status(), PASSED_WORLD_GIVEN_TWICE);
  EXPECT_THAT(model.error(), HasSubstr("'world_time' (f32[]) is set by both"));
  args.world.time = {};
  EXPECT_FLOAT_EQ(model.Step(args)->world.time, 2.01F);
  args.world.bodies[7].velocity = {};
  EXPECT_FALSE(model.Step(args));
  EXPECT_STREQ(model.error(), "the argument 'world_bodies_7_velocity' (f32[3]) was not set");
  EXPECT_DEATH(static_cast<void>(model.Step(args)->lowest), "a call that failed");
}

TEST(State, IsSharedByTheFunctionsOfOneInstanceOnly) {
  kept_world::Model model, other;
  ASSERT_EQ(model.Start({.height = 5.0F}, {}), KEPT_WORLD_OK);
  EXPECT_EQ(model.Step({kGravity})->lowest, 5);
  EXPECT_FLOAT_EQ(model.Step({kGravity})->lowest, 4.999F);
  EXPECT_EQ(other.Step({kGravity})->lowest, 0);

  ASSERT_EQ(model.ResetState("world_bodies_0*"), KEPT_WORLD_OK);
  kept_world::OwnedState state;
  ASSERT_EQ(model.ReadState(state), KEPT_WORLD_OK);
  EXPECT_THAT(state.world.bodies[0].position.values, ElementsAre(0, 0, 0));
  EXPECT_FLOAT_EQ(state.world.bodies[1].position[2], 5.999F);
  ASSERT_EQ(other.WriteState(state), KEPT_WORLD_OK);
  ASSERT_EQ(other.WriteState({.world = {.time = 9.0F}}), KEPT_WORLD_OK);
  ASSERT_EQ(other.ReadState(state), KEPT_WORLD_OK);
  EXPECT_EQ(state.world.time, 9);
  EXPECT_FLOAT_EQ(state.world.bodies[1].position[2], 5.999F);
}

static_assert(std::is_convertible_v<tally::OwnedWeights&, tally::Weights>);
static_assert(!std::is_convertible_v<tally::OwnedWeights, tally::Weights>, "they would dangle");

class Tally : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(file_); }

  std::vector<float> Sum() {
    std::vector<float> sum(2);
    EXPECT_EQ(model_.ReadState({.sum = sum}), TALLY_OK);
    return sum;
  }

  const tally::Params params_ = {.dense = {.scale = {{10, 100}}}, .offset = 0.5F};
  tally::Model model_{tally::Weights{.params = params_}};
  const float ones_[2] = {1, 1};
  const std::string file_ = testing::TempDir() + "hlo2cpp state " + std::to_string(getpid());
};

TEST_F(Tally, StartsAsItIsMarkedAndResets) {
  EXPECT_THAT(model_.Run({ones_})->y.values, ElementsAre(11.5, 102.5));
  EXPECT_THAT(Sum(), ElementsAre(11.5, 102.5));
  EXPECT_EQ(model_.Reset(), TALLY_OK);
  EXPECT_THAT(Sum(), ElementsAre(1, 2));
  EXPECT_EQ(model_.ResetState("flag"), TALLY_NO_SUCH_STATE);
  EXPECT_THAT(model_.error(), HasSubstr("'flag'; the model has 'sum', 'flags_on'"));
}

TEST_F(Tally, EveryTypeIsSavedAndLoadedAndAFileKeepsItsMode) {
  ASSERT_TRUE(model_.Run({ones_}));
  std::ofstream(file_) << "old";
  chmod(file_.c_str(), 0640);
  ASSERT_EQ(model_.SaveState(file_.c_str()), TALLY_OK) << model_.error();
  EXPECT_EQ(static_cast<int>(std::filesystem::status(file_).permissions()), 0640);
  model_.Reset();
  ASSERT_EQ(model_.LoadState(file_.c_str()), TALLY_OK) << model_.error();
  tally::OwnedState state;
  ASSERT_EQ(model_.ReadState(state), TALLY_OK);
  EXPECT_THAT(state.sum.values, ElementsAre(11.5, 102.5));
  EXPECT_THAT(state.flags.on.values, ElementsAre(1, 1, 1));
  EXPECT_EQ(state.flags.small_[0], 1);
  EXPECT_EQ(state.wave[0], std::complex<double>(1, 2));
  EXPECT_EQ(model_.SaveState("/no/such/folder/state"), TALLY_CANNOT_SAVE_STATE);
  EXPECT_THAT(model_.error(), HasSubstr("'/no/such/folder/state': No such file"));
}

TEST_F(Tally, ASavedStateThatDoesNotFitChangesNothing) {
  ASSERT_EQ(model_.SaveState(file_.c_str()), TALLY_OK);
  std::ifstream saved(file_);
  const std::string bytes(std::istreambuf_iterator<char>(saved), {});
  ASSERT_TRUE(model_.Run({ones_}));
  const auto load_with = [&](const std::string& old, const std::string& replacement) {
    std::ofstream(file_) << std::string(bytes).replace(bytes.find(old), old.size(), replacement);
    EXPECT_EQ(model_.LoadState(file_.c_str()), TALLY_CANNOT_LOAD_STATE);
    EXPECT_THAT(Sum(), ElementsAre(11.5, 102.5));
    return std::string(model_.error());
  };
  EXPECT_THAT(load_with("wave", "wove"), HasSubstr("no tensor matches the state 'wave'"));
  EXPECT_THAT(load_with("[3]", "[4]"), HasSubstr("pred[4], but the state 'flags_on' is pred[3]"));
}

TEST_F(Tally, ARefusedCallNamesTheArrayAndLeavesTheState) {
  std::vector<float> three(3);
  EXPECT_EQ(model_.Run({three}).status(), TALLY_WRONG_SIZE);
  EXPECT_STREQ(model_.error(), "the argument 'x' (f32[2]) has 2 elements, but was given 3");
  EXPECT_EQ(model_.Run({{three.data(), 2}}, {{three.data() + 1, 2}}), TALLY_OVERLAPPING_BUFFERS);
  EXPECT_STREQ(model_.error(), "the result 'y' (f32[2]) overlaps the argument 'x' (f32[2])");
  EXPECT_EQ(model_.WriteState({.sum = ones_, .wave = {nullptr, 1}}), TALLY_WRONG_SIZE);
  EXPECT_STREQ(model_.error(), "the state 'wave' (c128[1]) is null");
  EXPECT_THAT(Sum(), ElementsAre(1, 2));
}

TEST_F(Tally, AFailureMidwaySaysThatTheStateMayHaveChanged) {
  const float negative[] = {-1, 0};
  EXPECT_EQ(model_.Run({negative}).status(), TALLY_CUSTOM_CALL_FAILED);
  EXPECT_THAT(model_.error(), HasSubstr("'Vet' returned -7; the state may be partly updated"));
}

TEST(CInterface, ErrorsNameThings) {
  kept_world_instance* instance = kept_world_create(1);
  EXPECT_STREQ(kept_world_error(instance), "");
  const void* args[] = {kGravity};
  void* results[] = {nullptr};
  EXPECT_EQ(kept_world_run_step(instance, args, 1, results, 1), KEPT_WORLD_NULL_POINTER);
  EXPECT_STREQ(kept_world_error(instance), "the result 'lowest' (f32[]) is null");
  EXPECT_EQ(kept_world_run_start(instance, args, 1, results, 1), KEPT_WORLD_WRONG_COUNT);
  EXPECT_THAT(kept_world_error(instance),
              HasSubstr("1 argument and 0 results, but was given 1 and 1"));
  EXPECT_EQ(kept_world_write_state(instance, KEPT_WORLD_STATE_WORLD_TIME, kGravity, 12),
            KEPT_WORLD_WRONG_SIZE);
  EXPECT_THAT(kept_world_error(instance),
              HasSubstr("'world_time' (f32[]) has 4 bytes, but was given 12"));
  EXPECT_EQ(kept_world_read_state(instance, 99, results, 4), KEPT_WORLD_NO_SUCH_STATE);
  EXPECT_EQ(kept_world_reset(nullptr), KEPT_WORLD_NULL_POINTER);
  kept_world_destroy(instance);
}

}  // namespace
