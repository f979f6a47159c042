#include "compiler/driver/argument_names.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/hlo/diagnostic.h"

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

}  // namespace
}  // namespace hlo2cpp
