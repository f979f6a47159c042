#include "compiler/hlo/text/recovery.h"

#include <string>

#include "compiler/hlo/text/parser.h"
#include "gmock/gmock.h"

namespace hlo2cpp {
namespace {

using ::testing::HasSubstr;

constexpr const char* kModule = "HloModule m\nmain {\n  x = f32[3] parameter(0)\n}\n";

// Where the root was found, as "line:column", or else the error.
std::string Outcome(const std::string& bytes, const std::string& wanted = "") {
  llvm::Expected<RecoveredText> recovered = RecoverModuleText(bytes, wanted);
  if (!recovered) return llvm::toString(recovered.takeError());
  llvm::Expected<Module> module = ParseModule(recovered->text);
  if (!module) return llvm::toString(module.takeError());
  const Location location = module->entry->root->origin.location;
  return std::to_string(location.line) + ":" + std::to_string(location.column);
}

TEST(Recovery, UndoesEncodings) {
  const std::string module = kModule;
  std::string utf16;
  for (const char c : module) utf16 += {c, 0};
  EXPECT_EQ(Outcome("\xef\xbb\xbf" + module), "3:3");
  EXPECT_EQ(Outcome("\xff\xfe" + utf16), "3:3");
  EXPECT_THAT(Outcome(utf16), HasSubstr("UTF-16 without a byte order mark"));
  EXPECT_EQ(Outcome("main { // The only computation.\r\r x = f32[] parameter(0) }"), "3:2");
  EXPECT_EQ(Outcome("main {\xc2\xa0x = f32[] parameter(0) }"), "1:9");
}

TEST(Recovery, BytesThatAreNotUtf8MatterOnlyOutsideCommentsAndMetadata) {
  EXPECT_EQ(Outcome("// Z\xfcrich\nmain { x = f32[] parameter(0), metadata={op_name=\"\xfc\"} }"),
            "2:8");
  EXPECT_THAT(Outcome("HloModule m\nmain {\xa0x = f32[] parameter(0) }"), HasSubstr("not UTF-8"));
}

TEST(Recovery, KeepsPositionsAmidProseAndLogPrefixes) {
  EXPECT_EQ(Outcome("Here's the HloModule I get:\n```\n" + std::string(kModule) + "```\nWhy {?"),
            "5:3");
  EXPECT_EQ(Outcome("I0102 03:04:05.6 7 a.cc:8] main {\n"
                    "I0102 03:04:05.6 7 a.cc:8] x = f32[3] parameter(0) }"),
            "2:28");
}

TEST(Recovery, DoesNotTakeADamagedComputationForProse) {
  EXPECT_THAT(Outcome(std::string(kModule) + "last\n  y = f32[3] parameter(0)\n}\n"),
              HasSubstr("6:3: error: expected '{'"));
}

TEST(Recovery, SaysWhatTheFileHoldsInstead) {
  EXPECT_THAT(Outcome(" \n"), HasSubstr("empty"));
  EXPECT_THAT(Outcome("digraph G {\n}"), HasSubstr("Graphviz"));
  EXPECT_THAT(Outcome("\n\1m\022\4main"), HasSubstr("proto"));
}

TEST(Recovery, TellsMlirFromHlo) {
  for (const char* text :
       {"module @f {\n  func.func @main() {}\n}",
        "%0 = stablehlo.reduce(%x init: %z)\n reducer(%a: tensor<f32>, %b: tensor<f32>) {\n}"}) {
    EXPECT_TRUE(llvm::cantFail(RecoverModuleText(text)).is_mlir) << text;
  }
  EXPECT_EQ(Outcome("// From stablehlo.add\nmain {\n  x = f32[3] parameter(0)\n}"), "3:3");
}

TEST(Recovery, PicksAModuleByNameOrPlace) {
  const std::string three =
      std::string(kModule) + "HloModule other\nf {\n  y = f32[] parameter(0)\n}\nand\n" + kModule;
  EXPECT_THAT(
      Outcome(three),
      HasSubstr("several modules; it has 'm' at line 1, 'other' at line 5, 'm' at line 10"));
  EXPECT_EQ(Outcome(three, "1"), "3:3");
  EXPECT_EQ(Outcome(three, "other"), "7:3");
  EXPECT_EQ(Outcome(three, "3"), "12:3");
  EXPECT_THAT(Outcome(three, "m"), HasSubstr("several modules 'm'"));
  EXPECT_THAT(Outcome(three, "4"), HasSubstr("no module '4'"));
  EXPECT_THAT(Outcome(kModule, "other"), HasSubstr("no module 'other'"));
}

}  // namespace
}  // namespace hlo2cpp
