// The reading of .safetensors files, and the matching of their tensors to a model's weights.
#include "runtime/find_weights.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/support/damage.h"

namespace hlo2cpp::runtime {
namespace {

struct Info {
  const char *name, *type;
  size_t rank;
  const int64_t* dims;
  size_t bytes;
};

constexpr int64_t kDims[] = {2, 1};
constexpr Info kWeights[] = {{"params__layers___0___w__", "f32", 2, kDims, 8},
                             {"params__gain__", "u8", 0, nullptr, 1}};

constexpr char kW[] = R"("layers.0.w":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]})";
constexpr char kGain[] = R"("gain":{"dtype":"U8","shape":[],"data_offsets":[8,9]})";

std::string File(const std::string& entries) {
  std::string header = "{" + entries + "}";
  header.resize(256, ' ');
  return std::string("\0\1\0\0\0\0\0\0", 8) + header + "wwwwwwwwgxyz";
}

// The first byte of each weight, or else the error.
std::string Found(std::string_view file) {
  char text[200];
  Message message(text, sizeof(text));
  const void* pointers[2];
  if (!WeightFinder(file, kWeights, 2, message).Find(pointers)) return text;
  return {*static_cast<const char*>(pointers[0]), *static_cast<const char*>(pointers[1])};
}

std::string FoundWithChange(const std::string& from, const std::string& to) {
  std::string entries = std::string(kW) + "," + kGain;
  return Found(File(entries.replace(entries.find(from), from.size(), to)));
}

TEST(WeightFinder, MatchesByWordsWithOrWithoutTheFirst) {
  EXPECT_EQ(FoundWithChange("layers.0.w", R"(layers\/0\u002fw)"), "wg");
  EXPECT_EQ(
      Found(File(R"("params/gain":{"dtype":"U8","shape":[],"data_offsets":[9,10]},)"
                 R"("params/layers[0]/w":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]})")),
      "wx");
}

TEST(WeightFinder, PassesOverWhatItDoesNotNeed) {
  EXPECT_EQ(FoundWithChange("\"gain", R"("__metadata__": {"a": "}\"", "b": [{}]}, "gain)"), "wg");
  EXPECT_EQ(
      FoundWithChange("\"gain", R"("w":{"dtype":"F4","shape":[2],"data_offsets":[9,10]},"gain)"),
      "wg");
  EXPECT_EQ(FoundWithChange("\"shape\"", "\"new\" : null ,\n\"shape\""), "wg");
}

TEST(WeightFinder, ShowsBothSidesOfAMismatch) {
  EXPECT_EQ(FoundWithChange("U8", "BOOL"),
            "the tensor 'gain' is pred[], but the weight 'params__gain__' is u8[]");
  EXPECT_THAT(FoundWithChange("[2,1]", "[1,2]"), testing::MatchesRegex(".* f32.1,2., .* f32.2,1."));
  EXPECT_EQ(FoundWithChange("gain", "gian"),
            "no tensor matches the weight 'params__gain__'; left over are 'gian'");
  EXPECT_EQ(FoundWithChange("[8,9]", "[8,10]"), "the tensor 'gain' has 2 bytes of data, not 1");
  EXPECT_EQ(FoundWithChange(kGain, std::string(kGain) + "," + kGain),
            "two tensors match the weight 'params__gain__'");
  EXPECT_THAT(FoundWithChange("[0,8]", "[1,9]"), testing::HasSubstr("is not aligned"));
}

TEST(WeightFinder, RefusesAHeaderThatIsWrong) {
  EXPECT_EQ(FoundWithChange("[8,9]", "[12,13]"), "it is cut short");
  for (const char* offsets : {"[9,8]", "[8]", "[8,9,10]", "[-1,0]", "[8,18446744073709551625]"}) {
    EXPECT_EQ(FoundWithChange("[8,9]", offsets), "its header is malformed") << offsets;
  }
}

TEST(WeightFinder, SurvivesAnyDamage) {
  const std::string file = File(std::string(kW) + R"(,"__metadata__":{"a":"b"},)" + kGain);
  ForEachDamage(file, [](std::string_view damaged) { EXPECT_NE(Found(damaged), ""); });
}

}  // namespace
}  // namespace hlo2cpp::runtime
