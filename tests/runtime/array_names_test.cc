// A tensor is never taken for the weight beside its own.
#include "runtime/array_names.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "runtime/find_weights.h"

namespace hlo2cpp::runtime {
namespace {

struct NamedByte {
  const char* name;
  const char* type = "u8";
  size_t rank = 0;
  const int64_t* dims = nullptr;
  size_t bytes = 1;
};

// The two tensors hold 1 and 2. Returns the weights' values, or else the error.
std::string Bind(const NamedByte (&weights)[2], const std::string& first,
                 const std::string& second) {
  const std::string entry = R"(":{"dtype":"U8","shape":[],"data_offsets":)";
  std::string header = "{\"" + first + entry + "[0,1]},\"" + second + entry + "[1,2]}}";
  header.resize(256, ' ');
  const std::string file = std::string("\0\1\0\0\0\0\0\0", 8) + header + "12";
  char text[200];
  Message message(text, sizeof(text));
  const void* pointers[2];
  if (!WeightFinder(file, weights, 2, message).Find(pointers)) return text;
  return {*static_cast<const char*>(pointers[0]), *static_cast<const char*>(pointers[1])};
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

}  // namespace
}  // namespace hlo2cpp::runtime
