// The limits that the manual states: input at each is accepted, and input beyond it is refused.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "compiler/hlo/text/parser.h"
#include "compiler/hlo/verify/verifier.h"

namespace hlo2cpp {
namespace {

using testing::HasSubstr;

// Empty if there is none.
std::string Refusal(const std::string& text) {
  llvm::Expected<Module> module = ParseModule(text);
  return llvm::toString(module ? Verify(*module) : module.takeError());
}

std::string RefusalOfShape(const std::string& shape) {
  return Refusal("e { x = " + shape + " parameter(0) }");
}

TEST(Limits, OfRank) {
  std::string sizes = "1";
  for (int rank = 1; rank < 64; ++rank) sizes += ",1";
  EXPECT_EQ(RefusalOfShape("f32[" + sizes + "]"), "");
  EXPECT_THAT(RefusalOfShape("f32[" + sizes + ",1]"), HasSubstr("the limit is 64"));
}

TEST(Limits, OfElements) {
  EXPECT_EQ(RefusalOfShape("f32[16777216,16777216]"), "");
  for (const char* shape : {"f32[16777216,16777217]", "f32[4294967296,4294967296,0]"}) {
    EXPECT_THAT(RefusalOfShape(shape), HasSubstr("the limit is 281474976710656 elements"));
  }
}

TEST(Limits, OfNestedTuples) {
  const auto nested = [](size_t depth) {
    return RefusalOfShape(std::string(depth, '(') + "f32[]" + std::string(depth, ')'));
  };
  EXPECT_EQ(nested(64), "");
  EXPECT_THAT(nested(65), HasSubstr("more than 64 deep"));
  EXPECT_THAT(nested(1'000'000), HasSubstr("more than 64 deep"));
}

TEST(Limits, OfNestedCalls) {
  const auto nested = [](int depth) {
    std::string text = "f0 { x = f32[] parameter(0) }\n";
    for (int i = 0; i < depth; ++i) {
      text += "f" + std::to_string(i + 1) + " { x = f32[] parameter(0) y = call(x), to_apply=f" +
              std::to_string(i) + " }\n";
    }
    return Refusal(text);
  };
  EXPECT_EQ(nested(512), "");
  EXPECT_THAT(nested(513), HasSubstr("more than 512 deep"));
}

}  // namespace
}  // namespace hlo2cpp
