// A tensor is never taken for the weight beside its own.
#include "runtime/array_names.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "runtime/checkpoint/find_weights.h"

namespace hlo2cpp::runtime {
namespace {

struct NamedByte {
  const char* name;
  const char* type = "u8";
  size_t rank = 0;
  const int64_t* dims = nullptr;
  size_t bytes = 1;
};

// Returns which of the two tensors each weight is, or else the error.
std::string Bind(const NamedByte (&weights)[2], const std::string& first,
                 const std::string& second) {
  Tensor tensors[] = {{first, "u8"}, {second, "u8"}};
  for (Tensor& tensor : tensors) tensor.bytes = 1;
  char text[200];
  Message message(text, sizeof(text));
  const Tensor* found[2];
  if (!WeightFinder(tensors, 2, weights, 2, message, Contents::kWeights).Find(found)) return text;
  return std::to_string(found[0] - tensors + 1) + std::to_string(found[1] - tensors + 1);
}

TEST(ArrayNames, ALetterOutsideAsciiIsAWord) {
  EXPECT_EQ(Bind({{"p_w_u03bc"}, {"p_w_u03c3"}}, "w_σ", R"(w_\u03bc)"), "21");
  EXPECT_THAT(Bind({{"p_w"}, {"p_b"}}, "w_σ", "b"), testing::HasSubstr("no tensor matches"));
  EXPECT_FALSE(HaveSameWords("é", "è"));
  EXPECT_FALSE(HaveSameWords("u0041", "A"));
}

TEST(ArrayNames, WeightsWithTheSameWordsNeedTheirVeryNames) {
  EXPECT_EQ(Bind({{"a_b"}, {"a__b"}}, "a__b", "a_b"), "21");
  EXPECT_EQ(Bind({{"a_b"}, {"a__b"}}, "a.b", "a__b"),
            "the tensor 'a.b' could be the weight 'a_b' or 'a__b'");
}

TEST(ArrayNames, AddedWordsStandForAtMostTheFirst) {
  EXPECT_EQ(Bind({{"p_fc_w"}, {"p_fc_b"}}, "module.net.fc.b", "module.net.fc.w"), "21");
  EXPECT_EQ(Bind({{"w"}, {"b"}}, "module.w", "module.b"), "12");
  EXPECT_THAT(Bind({{"p_fc_w"}, {"p_fc_b"}}, "head.w", "head.b"), testing::HasSubstr("no tensor"));
  EXPECT_THAT(Bind({{"p_w"}, {"p_b"}}, "one.w", "other.b"), testing::HasSubstr("no tensor"));
}

}  // namespace
}  // namespace hlo2cpp::runtime
