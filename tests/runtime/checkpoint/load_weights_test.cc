// tests/embedding loads whole files into models.
#include "runtime/checkpoint/load_weights.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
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
  header.resize(512, ' ');
  return std::string("\0\2\0\0\0\0\0\0", 8) + header + "wwwwwwwwgxyz";
}

// A folder of its own, which goes with it.
class Folder {
 public:
  Folder() { std::filesystem::create_directory(path_); }
  ~Folder() { std::filesystem::remove_all(path_); }

  std::string Write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_ + name) << bytes;
    return path_ + name;
  }

 private:
  std::string path_ = testing::TempDir() + "checkpoint" + std::to_string(getpid()) + "/";
};

// The first byte of each weight, or else the error. Mapping changes neither.
std::string Loaded(const std::string& path) {
  const auto load = [&](bool may_map) -> std::string {
    char text[200];
    Message message(text, sizeof(text));
    const void* pointers[2];
    Pages memory;
    if (!WeightLoader(memory, message, Contents::kWeights)
             .Load(path.c_str(), may_map, kWeights, 2, pointers))
      return text;
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pointers[0]) % sizeof(float), 0U);
    return {*static_cast<const char*>(pointers[0]), *static_cast<const char*>(pointers[1])};
  };
  EXPECT_EQ(load(true), load(false));
  return load(false);
}

std::string Found(std::string_view file) { return Loaded(Folder().Write("model", file)); }

std::string FoundWithChange(const std::string& from, const std::string& to) {
  std::string entries = std::string(kW) + "," + kGain;
  return Found(File(entries.replace(entries.find(from), from.size(), to)));
}

TEST(WeightLoader, MatchesByWordsWithOrWithoutTheFirst) {
  EXPECT_EQ(FoundWithChange("layers.0.w", R"(layers\/0\u002fw)"), "wg");
  EXPECT_EQ(
      Found(File(R"("params/gain":{"dtype":"U8","shape":[],"data_offsets":[9,10]},)"
                 R"("params/layers[0]/w":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]})")),
      "wx");
}

TEST(WeightLoader, PassesOverWhatItDoesNotNeed) {
  EXPECT_EQ(FoundWithChange("\"gain", R"("__metadata__": {"a": "}\"", "b": [{}]}, "gain)"), "wg");
  EXPECT_EQ(
      FoundWithChange("\"gain", R"("w":{"dtype":"F4","shape":[2],"data_offsets":[9,10]},"gain)"),
      "wg");
  EXPECT_EQ(FoundWithChange("\"shape\"", "\"new\" : null ,\n\"shape\""), "wg");
}

TEST(WeightLoader, ShowsBothSidesOfAMismatch) {
  EXPECT_EQ(FoundWithChange("U8", "BOOL"),
            "the tensor 'gain' is pred[], but the weight 'params__gain__' is u8[]");
  EXPECT_THAT(FoundWithChange("[2,1]", "[1,2]"), testing::MatchesRegex(".* f32.1,2., .* f32.2,1."));
  EXPECT_EQ(FoundWithChange("gain", "gian"),
            "no tensor matches the weight 'params__gain__'; left over are 'gian'");
  EXPECT_EQ(FoundWithChange("[8,9]", "[8,10]"), "the tensor 'gain' has 2 bytes of data, not 1");
  EXPECT_EQ(FoundWithChange(kGain, std::string(kGain) + "," + kGain),
            "two tensors match the weight 'params__gain__'");
}

TEST(WeightLoader, CopiesWhatIsNotAligned) { EXPECT_EQ(FoundWithChange("[0,8]", "[1,9]"), "wg"); }

TEST(WeightLoader, ConvertsWhatLosesNothing) {
  const std::string gain = R"(U8","shape":[],"data_offsets":[8,9])";
  EXPECT_EQ(FoundWithChange("U8", "I8"), "wg");
  EXPECT_EQ(FoundWithChange(gain, R"(I16","shape":[],"data_offsets":[8,10])"),
            "the tensor 'gain' is s16, and has a value that does not fit the weight's u8");
  EXPECT_EQ(FoundWithChange(gain, R"(I16","shape":[],"data_offsets":[8,9])"),
            "the tensor 'gain' has 1 bytes of data, not 2");
  EXPECT_EQ(
      FoundWithChange(kW, R"("layers.0.w":{"dtype":"BF16","shape":[2,1],"data_offsets":[0,4]})"),
      std::string("\0g", 2));
  EXPECT_THAT(FoundWithChange("F32", "F64"), testing::HasSubstr("is f64[2,1], but"));
}

TEST(WeightLoader, ATiedTensorAnswersToTheNameThatWasDropped) {
  EXPECT_EQ(FoundWithChange("\"gain", R"("__metadata__":{"format":"pt","gain":"twin"},"twin)"),
            "wg");
}

TEST(WeightLoader, TakesACommonPrefixUnlessThereAreTwo) {
  const auto under = [](const std::string& prefix) {
    return "\"" + prefix + (kW + 1) + ",\"" + prefix + (kGain + 1);
  };
  EXPECT_EQ(Found(File(under("module."))), "wg");
  EXPECT_EQ(Found(File(under("ema.") + "," + under(""))), "wg");
  EXPECT_EQ(Found(File(under("a.") + "," + under("b."))),
            "it has every weight twice, under 'a' and 'b'");
}

TEST(WeightLoader, FollowsAnIndexToTheShardsInItsFolder) {
  const Folder folder;
  folder.Write("1", File(kW));
  folder.Write("2", File(kGain));
  const auto with_shard = [&](const std::string& name, const std::string& start = "") {
    return Loaded(folder.Write("index", start +
                                            R"({"metadata": {"total_size": 9}, "weight_map": {)"
                                            R"("layers.0.w": "1", "gain": ")" +
                                            name + "\"}}"));
  };
  EXPECT_EQ(with_shard("2"), "wg");
  EXPECT_EQ(with_shard("2", "\xef\xbb\xbf\r\n"), "wg");
  EXPECT_THAT(with_shard("1"), testing::HasSubstr("no tensor matches the weight 'params__gain__'"));
  EXPECT_THAT(with_shard("3"), testing::HasSubstr("its shard '3': No such file"));
  EXPECT_EQ(with_shard("index"), "its shard 'index': it is not a .safetensors file");
  EXPECT_THAT(with_shard("../2"), testing::HasSubstr("has a slash"));
  EXPECT_EQ(with_shard("2\""), "its JSON is malformed");
  EXPECT_THAT(Loaded(folder.Write("config", "{}")), testing::HasSubstr("has no weight_map"));
}

TEST(WeightLoader, RefusesAHeaderThatIsWrong) {
  EXPECT_EQ(FoundWithChange("[8,9]", "[12,13]"), "it is cut short");
  for (const char* offsets : {"[9,8]", "[8]", "[8,9,10]", "[-1,0]", "[8,18446744073709551625]"}) {
    EXPECT_EQ(FoundWithChange("[8,9]", offsets), "its header is malformed") << offsets;
  }
}

TEST(WeightLoader, SurvivesAnyDamage) {
  const std::string file = File(std::string(kW) + R"(,"__metadata__":{"a":"b"},)" + kGain);
  ForEachDamage(file, [](std::string_view damaged) { EXPECT_NE(Found(damaged), ""); });
}

}  // namespace
}  // namespace hlo2cpp::runtime
