#include "compiler/commands/reporter.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/hlo/graph/affixes.h"

namespace hlo2cpp {
namespace {

std::string Reported(std::string source, llvm::Error error) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Reporter reporter("in.hlo", out);
  reporter.set_source(std::move(source));
  reporter.Report(std::move(error));
  return out.str();
}

TEST(Reporter, PutsTheCaretUnderTheCharacter) {
  EXPECT_EQ(Reported("one\r\n\té = x\r\n", ErrorAt({2, 7}, "bad", {NoteAt({}, "why")})),
            "in.hlo:2:7: error: bad\n é = x\n     ^\nhlo2cpp: note: why\n");
}

TEST(Reporter, ShowsAWindowOfALongLineAndShortensLongNames) {
  const std::string run(50'000, 'a');
  const std::string text = Reported(run + "X" + run, ErrorAt({1, 50'001}, "no " + run + " here"));
  EXPECT_LT(text.size(), 500U);
  const auto [headline, quote] = llvm::StringRef(text).split('\n');
  const auto [line, caret] = quote.split('\n');
  EXPECT_TRUE(EndsWith(headline, " here"));
  EXPECT_EQ(line.find('X'), caret.find('^'));
}

TEST(Reporter, PrintsNothingThatATerminalActsOn) {
  EXPECT_EQ(Reported("\x1b[2J\xff\xc2\x9b", ErrorAt({1, 1}, "a\a\nb")),
            "in.hlo:1:1: error: a? b\n?[2J??\n^\n");
}

}  // namespace
}  // namespace hlo2cpp
