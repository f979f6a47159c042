// One module with its weights fixed at compile time, bound from memory and loaded from a file.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <vector>

#include "net_bound.h"
#include "net_fixed.h"

namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Not;

using BiasSpan = net_bound::WeightSpan<float, 24>;
static_assert(std::is_convertible_v<std::vector<float>&, BiasSpan>);
static_assert(std::is_convertible_v<const std::vector<float>&, BiasSpan>);
static_assert(std::is_convertible_v<float (&)[24], BiasSpan>);
static_assert(std::is_convertible_v<std::span<const float>, BiasSpan>);
static_assert(!std::is_convertible_v<std::vector<float>, BiasSpan>);
static_assert(NET_BOUND_NUM_ARGS == 1 && NET_BOUND_NUM_WEIGHTS == 3);
static_assert(NET_FIXED_NUM_ARGS == 1 && NET_FIXED_NUM_WEIGHTS == 0);

constexpr char kFile[] = DATA_DIR "net.safetensors";

template <typename Model>
std::vector<float> LastResults(Model& model) {
  std::vector<float> x(16 * 32), y(16 * 24);
  for (size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i % 7) - 3;
  EXPECT_EQ(model.Run({x}, {y}), 0) << model.error();
  return {y.end() - 3, y.end()};
}

// export.py prints them.
auto AreThoseOfJax() {
  return ElementsAre(FloatNear(0.8308872F, 1e-5F), FloatNear(-0.6537146F, 1e-5F),
                     FloatNear(0.9252136F, 1e-5F));
}

std::string Read(const char* path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

TEST(FixedWeights, GiveTheResultsOfJax) {
  net_fixed::Model model;
  EXPECT_THAT(LastResults(model), AreThoseOfJax());
}

TEST(FixedWeights, CannotBeGivenAgain) {
  net_fixed::Options options = net_fixed_default_options();
  options.weights_file = kFile;
  EXPECT_STREQ(net_fixed::Model(options).error(),
               "invalid options: weights_file is set, but the model has no weights");
}

net_bound::Model Load(const char* path, bool maps, int threads = 1) {
  net_bound::Options options = net_bound_default_options();
  options.weights_file = path;
  options.map_weights = maps ? 1 : 0;
  options.threads = threads;
  return net_bound::Model(options);
}

TEST(WeightsFile, MayBeRewrittenOrCutShortUnderTheModel) {
  const std::string path = testing::TempDir() + "rewritten" + std::to_string(getpid());
  const std::string bytes = Read(kFile);
  std::ofstream(path) << bytes;
  net_bound::Model model(path.c_str());
  std::ofstream(path, std::ios::in) << std::string(bytes.size(), '\0');
  EXPECT_THAT(LastResults(model), AreThoseOfJax());
  std::filesystem::resize_file(path, 0);
  EXPECT_THAT(LastResults(model), AreThoseOfJax());
  std::remove(path.c_str());
}

TEST(WeightsFile, IsMappedOnRequestWhileTheModelLasts) {
  {
    net_bound::Model first = Load(kFile, /*maps=*/true);
    net_bound::Model model = std::move(first);
    EXPECT_STREQ(model.error(), "");
    EXPECT_THAT(LastResults(model), AreThoseOfJax());
    EXPECT_THAT(Read("/proc/self/maps"), HasSubstr("net.safetensors"));
  }
  EXPECT_EQ(Load(kFile, /*maps=*/true, /*threads=*/-1).status(), NET_BOUND_INVALID_OPTIONS);
  EXPECT_THAT(Read("/proc/self/maps"), Not(HasSubstr("net.safetensors")));
}

TEST(WeightsFile, NeedsNoPaddingInItsHeader) {
  const std::string path = testing::TempDir() + "unpadded" + std::to_string(getpid());
  for (char extra = 1; extra < 8; ++extra) {
    std::string bytes = Read(kFile);
    bytes[0] = static_cast<char>(bytes[0] + extra);  // The size is a multiple of 8, so no carry.
    std::ofstream(path) << bytes.insert(9, extra, ' ');
    net_bound::Model model = Load(path.c_str(), /*maps=*/extra % 2 == 0);
    std::remove(path.c_str());
    EXPECT_THAT(LastResults(model), AreThoseOfJax()) << model.error();
  }
}

TEST(WeightsFile, IsRefusedWhereverItIsCutShort) {
  const std::string path = testing::TempDir() + "short" + std::to_string(getpid());
  const std::string bytes = Read(kFile);
  for (const size_t size : {size_t{0}, size_t{8}, size_t{9}, size_t{40}, bytes.size() - 1}) {
    std::ofstream(path) << bytes.substr(0, size);
    for (const bool maps : {false, true}) {
      EXPECT_THAT(Load(path.c_str(), maps).error(),
                  HasSubstr(size <= 8 ? "not a .safetensors file" : "cut short"));
    }
  }
  std::remove(path.c_str());
}

TEST(WeightsFile, AWrongOneIsRefusedWithTheReason) {
  for (const auto& [file, reason] : {std::pair{"absent", "absent': No such file"},
                                     {"", "it is not a regular file"},
                                     {"net.npz", "it is not a .safetensors file"},
                                     {"types.safetensors", "no tensor matches the weight"}}) {
    const net_bound::Model model((DATA_DIR + std::string(file)).c_str());
    EXPECT_EQ(model.status(), NET_BOUND_CANNOT_LOAD_WEIGHTS);
    EXPECT_THAT(model.error(), HasSubstr(reason));
  }
}

class BoundWeights : public testing::Test {
 protected:
  std::vector<float> bias = std::vector<float>(24, 0.5F);
  std::vector<float> kernel = std::vector<float>(32 * 24, 0.125F);
  std::vector<float> log_gain = std::vector<float>(24, std::log(2.0F));
  net_bound::Weights weights = {
      .params_dense_bias = bias, .params_dense_kernel = kernel, .params_log_gain = log_gain};
};

TEST_F(BoundWeights, WhatDependsOnThemAloneIsComputedAndPackedOnce) {
  net_bound::Model model(weights);
  // No caller may do this, but it shows which weights a run still reads.
  kernel.assign(kernel.size(), NAN);
  log_gain.assign(log_gain.size(), NAN);
  // The last row of x sums to 3.
  EXPECT_THAT(LastResults(model),
              testing::Each(FloatNear(std::tanh(3 * 0.125F * 2 + 0.5F), 1e-6F)));
  ASSERT_EQ(model.profile().size(), 1U);
  EXPECT_STREQ(model.profile().begin()->kind, "dot");
}

TEST_F(BoundWeights, MustAllBeThere) {
  weights.params_log_gain = {log_gain.data(), 23};
  const net_bound::Model model(weights);
  EXPECT_EQ(model.status(), NET_BOUND_WRONG_SIZE);
  EXPECT_THAT(model.error(), HasSubstr("'params__log_gain__'"));
  EXPECT_EQ(net_bound_create(1), nullptr);
}

TEST_F(BoundWeights, OverlapNeitherAResultNorTheArena) {
  const std::vector<float> x(16 * 32);
  EXPECT_EQ(net_bound::Model(weights).Run({x}, {{kernel.data() + 1, 16 * 24}}),
            NET_BOUND_OVERLAPPING_BUFFERS);
  EXPECT_THAT(kernel, testing::Each(0.125F));

  std::vector<float> arena(NET_BOUND_ARENA_SIZE(1) / sizeof(float));
  net_bound::Options options = net_bound_default_options();
  options.arena = arena.data();
  options.arena_size = NET_BOUND_ARENA_SIZE(1);
  EXPECT_EQ(net_bound::Model(weights, options).status(), NET_BOUND_OK);
  weights.params_dense_bias = {&arena[arena.size() - 24], 24};
  EXPECT_EQ(net_bound::Model(weights, options).status(), NET_BOUND_OVERLAPPING_BUFFERS);
}

TEST_F(BoundWeights, AreTakenByPositionInC) {
  const void* pointers[NET_BOUND_NUM_WEIGHTS] = {bias.data(), kernel.data(), log_gain.data()};
  std::array<char, 12> error = {};
  net_bound_options options = net_bound_default_options();
  options.weights = pointers;
  options.error = error.data();
  options.error_size = error.size();
  net_bound_instance* instance = nullptr;
  EXPECT_EQ(net_bound_create_with(&options, &instance), NET_BOUND_WRONG_COUNT);
  EXPECT_STREQ(error.data(), "the model t");
  options.num_weights = NET_BOUND_NUM_WEIGHTS;
  ASSERT_EQ(net_bound_create_with(&options, &instance), NET_BOUND_OK);
  EXPECT_STREQ(error.data(), "");
  net_bound_destroy(instance);
  options.weights_file = kFile;
  EXPECT_EQ(net_bound_create_with(&options, &instance), NET_BOUND_INVALID_OPTIONS);

  EXPECT_EQ(net_bound_weight_info(NET_BOUND_WEIGHT_PARAMS_DENSE_KERNEL)->bytes, 4U * 32 * 24);
  EXPECT_EQ(net_bound_weight_info(NET_BOUND_NUM_WEIGHTS), nullptr);
}

}  // namespace
