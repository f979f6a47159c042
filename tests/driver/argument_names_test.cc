#include "compiler/driver/argument_names.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/hlo/graph/diagnostic.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Interface InterfaceWith(const std::vector<std::string>& names) {
  Interface interface;
  for (const std::string& name : names) interface.arguments.push_back({name, "main/" + name, {}});
  return interface;
}

TEST(FindArguments, AFilesNamesMayAllLeaveOutTheSameFirstWords) {
  const Interface interface = InterfaceWith({"w", "params__w__", "params__out____w__", "x"});
  EXPECT_THAT(llvm::cantFail(FindArguments(interface, {"out/w", "w"})), ElementsAre(2, 1));
  EXPECT_THAT(llvm::cantFail(FindArguments(interface, {"params.w", "w"})), ElementsAre(1, 0));
  EXPECT_THAT(llvm::cantFail(FindArguments(interface, {"w"})), ElementsAre(0));
  EXPECT_EQ(MessageOf(FindArguments(interface, {"out.w", "w", "v"}).takeError()),
            "no parameter or elided constant is named 'v'; the module also has 'w', 'x'");
}

TEST(FindArguments, NeverGuessesBetweenTwo) {
  EXPECT_THAT(
      MessageOf(FindArguments(InterfaceWith({"actor__w__", "critic__w__"}), {"w"}).takeError()),
      HasSubstr("one of 'actor', 'critic'"));
  EXPECT_THAT(MessageOf(FindArguments(InterfaceWith({"a_b", "a__b__"}), {"a/b"}).takeError()),
              HasSubstr("'a/b' is ambiguous"));
}

TEST(FindArguments, ALetterOutsideAsciiCountsHoweverItIsWritten) {
  const Interface interface = InterfaceWith({"p_w", "p_w_u03bc", "p_w_u03c3", "p_u1d465_0"});
  for (const char* sigma : {"p/w_σ", "p.wσ", R"(p/w_\u03C3)", "p_w_u03c3"}) {
    EXPECT_EQ(llvm::cantFail(FindArgument(interface, sigma)), 2U) << sigma;
  }
  EXPECT_THAT(llvm::cantFail(FindArguments(interface, {"w_μ", "w", "𝑥0", R"(\ud835\udc65/0)"})),
              ElementsAre(1, 0, 3, 3));
}

TEST(FindArguments, ALetterThatTheModuleHasLostMatchesNothing) {
  for (const Interface& interface : {InterfaceWith({"p_w", "p_w_2"}), InterfaceWith({"p__w_____"}),
                                     InterfaceWith({"p_w_u03bc"})}) {
    EXPECT_THAT(MessageOf(FindArguments(interface, {"p/w_σ"}).takeError()),
                HasSubstr("no parameter or elided constant is named 'p/w_σ'"));
  }
}

TEST(FindWeights, PassesOverTheRestOfACheckpointOnlyIfNothingIsMissing) {
  const Interface interface = InterfaceWith({"weights_w", "weights_b", "x"});
  const auto find = [&](const std::vector<std::string>& names) {
    return FindWeights(interface, names, names.size());
  };
  EXPECT_THAT(llvm::cantFail(find({"b", "position_ids", "w"})), ElementsAre(1, std::nullopt, 0));
  EXPECT_THAT(MessageOf(find({"w", "bias"}).takeError()), HasSubstr("named 'bias'"));
  EXPECT_THAT(MessageOf(find({"w", "b", "x"}).takeError()), HasSubstr("named 'x'"));
  EXPECT_THAT(llvm::cantFail(FindWeights(interface, {"x", "twin"}, /*first_spare=*/1)),
              ElementsAre(2, std::nullopt));
}

TEST(FindWeights, AllNamesMayAddTheSameFirstWords) {
  const Interface interface = InterfaceWith({"weights_fc_w", "weights_fc_b", "x"});
  const auto find = [&](const std::vector<std::string>& names) {
    return FindWeights(interface, names, names.size());
  };
  EXPECT_THAT(llvm::cantFail(find({"module.net.fc.b", "fc.w", "module.net.fc.w"})),
              ElementsAre(1, std::nullopt, 0));
  EXPECT_THAT(llvm::cantFail(find({"ema.fc.w", "ema.fc.b", "fc.w", "fc.b"})),
              ElementsAre(std::nullopt, std::nullopt, 0, 1));
  EXPECT_THAT(MessageOf(find({"a.fc.w", "a.fc.b", "b.fc.w", "b.fc.b"}).takeError()),
              HasSubstr("more than once, under 'a', 'b'"));
  EXPECT_THAT(MessageOf(find({"module.fc.w", "module.fc.c"}).takeError()),
              HasSubstr("named 'module.fc.c'"));
  EXPECT_THAT(MessageOf(find({"head.w", "head.b"}).takeError()), HasSubstr("named 'head.w'"));
}

}  // namespace
}  // namespace hlo2cpp
