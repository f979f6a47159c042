// The expected values are the generators' published answers for a zero key and counter, and
// checksums of what jax.lax.rng_bit_generator gives on XLA:CPU (jaxlib 0.10.2).
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/runtime/backwards_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/runtime/random/random_test.cc"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#include "hwy/foreach_target.h"  // Before any per-target header.
#include "hwy/highway.h"
#include "runtime/random/philox-inl.h"
#include "runtime/random/threefry-inl.h"

namespace hlo2cpp::runtime::HWY_NAMESPACE {

auto Routines() {
  return std::make_tuple(ThreefryPairs, ThreefryBits64, PhiloxBits<uint32_t>, PhiloxBits<uint64_t>,
                         DrawRandomBits<uint32_t>);
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE

#if HWY_ONCE
#include "tests/runtime/every_target.h"

namespace hlo2cpp::runtime {
namespace {

using testing::ElementsAre;
using State = std::vector<uint64_t>;

HWY_EXPORT(Routines);

// The counter carries into its next word within the first vector.
constexpr uint64_t kKey = 0x0123456789ABCDEF;
constexpr uint64_t kCounter = ~uint64_t{0} - 4;

Workers Backwards() { return {RunBackwards, nullptr, 2, nullptr, 0}; }

template <typename Word>
struct Output {
  State state;
  std::vector<Word> bits;

  uint64_t Checksum() const {
    uint64_t sum = 0;
    for (const Word word : bits) sum = sum * 1000003 + word;
    return sum;
  }
};

template <typename Word, typename Routine, typename... Sizes>
Output<Word> Generate(Routine routine, const State& state, Sizes... sizes) {
  constexpr Word kFence = 0x5A5A5A5A;
  Output<Word> output{State(state.size()), std::vector<Word>((sizes * ...) + 1, kFence)};
  routine(Backwards(), state.size(), sizes..., state.data(), output.state.data(),
          output.bits.data(), nullptr);
  EXPECT_EQ(output.bits.back(), kFence);
  output.bits.pop_back();
  return output;
}

class RandomBits : public OnEveryTarget {
 protected:
  static auto Threefry32() { return std::get<0>(HWY_DYNAMIC_DISPATCH(Routines)()); }
  static auto Threefry64() { return std::get<1>(HWY_DYNAMIC_DISPATCH(Routines)()); }
  static auto Philox32() { return std::get<2>(HWY_DYNAMIC_DISPATCH(Routines)()); }
  static auto Philox64() { return std::get<3>(HWY_DYNAMIC_DISPATCH(Routines)()); }
  static auto Draw32() { return std::get<4>(HWY_DYNAMIC_DISPATCH(Routines)()); }
};

TEST_P(RandomBits, AZeroStateGivesThePublishedWords) {
  EXPECT_THAT(Generate<uint32_t>(Threefry32(), {0, 0}, 1, 2, 1).bits,
              ElementsAre(0x6B200159, 0x99BA4EFE));
  EXPECT_THAT(Generate<uint32_t>(Philox32(), {0, 0, 0}, 4).bits,
              ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
}

TEST_P(RandomBits, ThreefryPairsWordsAlongOneDimensionAsXlaDoes) {
  const auto generate = [](size_t outer, size_t paired, size_t inner) {
    return Generate<uint32_t>(Threefry32(), {kKey, kCounter}, outer, paired, inner);
  };
  EXPECT_EQ(generate(3, 4, 5).Checksum(), 0xA1CFD2165F4485B3);
  EXPECT_EQ(generate(3, 5, 3).Checksum(), 0x169BA996E7F364AE);
  EXPECT_EQ(generate(7, 3001, 3).Checksum(), 0x1B018DDDA404BA35);
  EXPECT_THAT(generate(3, 5, 3).state, ElementsAre(kKey, 0x16));
  EXPECT_THAT(generate(3, 0, 3).state, ElementsAre(kKey, kCounter));
}

TEST_P(RandomBits, ThreefryMakesAWideWordOfEachBlock) {
  const auto output = Generate<uint64_t>(Threefry64(), {kKey, kCounter}, 20011);
  EXPECT_EQ(output.Checksum(), 0x1E69FF27893DE57E);
  EXPECT_THAT(output.state, ElementsAre(kKey, 0x4E26));
}

TEST_P(RandomBits, PhiloxMatchesXla) {
  const auto narrow = Generate<uint32_t>(Philox32(), {kKey, kCounter}, 70001);
  EXPECT_EQ(narrow.Checksum(), 0x732917ECE2DFFDBE);
  EXPECT_THAT(narrow.state, ElementsAre(kKey, 0x4458));
  const auto wide = Generate<uint64_t>(Philox64(), {kKey, kCounter, kKey}, 37);
  EXPECT_EQ(wide.Checksum(), 0x98825D21767F5FB2U);
  EXPECT_THAT(wide.state, ElementsAre(kKey, 0xE, kKey + 1));
}

TEST_P(RandomBits, AnInstanceDrawsOneStreamWithoutRepeating) {
  std::array<uint64_t, 2> state = {kKey, 0};
  std::vector<uint32_t> drawn(19);
  Draw32()(Backwards(), 8, state.data(), drawn.data(), nullptr);
  Draw32()(Backwards(), 11, state.data(), drawn.data() + 8, nullptr);
  EXPECT_EQ(drawn, Generate<uint32_t>(Philox32(), {kKey, 0, 0}, 19).bits);
  EXPECT_THAT(state, ElementsAre(kKey, 5));
}

INSTANTIATE_TEST_SUITE_P(Targets, RandomBits,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), NameOfTarget);

}  // namespace
}  // namespace hlo2cpp::runtime
#endif  // HWY_ONCE
