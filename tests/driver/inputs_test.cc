// What the driver reads, and how it reports on it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/driver/argument_names.h"
#include "compiler/driver/bind_constants.h"
#include "compiler/driver/npy.h"
#include "compiler/driver/reporter.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/affixes.h"
#include "compiler/hlo/verifier.h"
#include "tests/driver/npy_bytes.h"
#include "tests/support/damage.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

std::vector<uint8_t> NpyValues(const std::string& bytes, const Shape& shape) {
  return llvm::cantFail(ParseNpy(bytes, shape)).bytes().vec();
}

std::string NpyRefusal(const std::string& bytes, const Shape& shape) {
  return MessageOf(ParseNpy(bytes, shape).takeError());
}

TEST(Npy, ReadsEitherOrderOfDimensions) {
  const Shape shape(ElementType::kU8, {2, 3});
  EXPECT_THAT(NpyValues(NpyBytes("|u1", "(2, 3)", "\1\2\3\4\5\6"), shape),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(NpyValues(NpyBytes("|u1", "(2, 3)", "\1\2\3\4\5\6", "True"), shape),
              ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST(Npy, SwapsTheBytesOfEachPartOfABigEndianNumber) {
  EXPECT_THAT(NpyValues(NpyBytes(">c8", "()", "\1\2\3\4\5\6\7\10"), Shape(ElementType::kC64)),
              ElementsAre(4, 3, 2, 1, 8, 7, 6, 5));
}

TEST(Npy, TakesRawBytesOnlyForTypesThatNumPyLacks) {
  const std::string raw = NpyBytes("<V2", "(1,)", "\x80\x3f");
  EXPECT_THAT(NpyValues(raw, Shape(ElementType::kBF16, {1})), ElementsAre(0x80, 0x3f));
  EXPECT_EQ(NpyRefusal(raw, Shape(ElementType::kF16, {1})), "it holds raw16[1], not f16[1]");
  EXPECT_THAT(NpyValues(NpyBytes("<V1", "()", "\xff"), Shape(ElementType::kS4)), ElementsAre(15));
}

TEST(Npy, RefusesAnotherShapeAndEveryTruncation) {
  const std::string bytes = NpyBytes("<i2", "(1, 2)", "\1\0\2\0"s);
  EXPECT_EQ(NpyRefusal(bytes, Shape(ElementType::kS16, {2})), "it holds s16[1,2], not s16[2]");
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_NE(NpyRefusal(bytes.substr(0, size), Shape(ElementType::kS16, {1, 2})), "") << size;
  }
}

TEST(Npy, SurvivesAnyDamage) {
  const Shape shape(ElementType::kS16, {1, 2});
  ForEachDamage(NpyBytes(">i2", "(1, 2)", "abcd", "True"), [&](std::string_view damaged) {
    const auto value = llvm::expectedToOptional(ParseNpy({damaged.data(), damaged.size()}, shape));
    EXPECT_TRUE(!value || value->shape() == shape);
  });
}

constexpr llvm::StringLiteral kManyArguments = R"(
  HloModule m, input_output_alias={ {0}: (1, {}, may-alias), {1}: (0, {0}, may-alias) }
  f {
    ROOT c.1 = s32[1] constant({...})
  }
  ENTRY main {
    pair = (s32[1], s32[1]) parameter(0)
    x.3 = s32[1] parameter(1)
    c.1 = s32[1] constant({...})
    first = s32[1] get-tuple-element(pair), index=0
    second = s32[1] get-tuple-element(pair), index=1
    inner = s32[1] call(), to_apply=f
    ROOT all = (s32[1], s32[1], s32[1], s32[1], s32[1]) tuple(x.3, first, second, inner, c.1)
  })";

Literal OneElement(uint64_t value) {
  Literal literal(Shape(ElementType::kS32, {1}));
  literal.SetBits(0, value);
  return literal;
}

TEST(BindConstants, FindsAnArgumentByAnyUnambiguousName) {
  const Interface interface = DescribeInterface(ParseAndVerify(kManyArguments));
  for (const char* name : {"x", "x.3", "%x.3", "main/x.3"}) {
    EXPECT_EQ(llvm::cantFail(FindArgument(interface, name)), 2U) << name;
  }
  EXPECT_THAT(MessageOf(FindArgument(interface, "c.1").takeError()),
              HasSubstr("one of 'f/c.1', 'main/c.1'"));
  EXPECT_THAT(MessageOf(FindArgument(interface, "y").takeError()), HasSubstr("'pair[1]', 'x'"));
}

TEST(BindConstants, PutsWeightsAfterTheElidedConstantsThatRemain) {
  Module module = ParseAndVerify(kManyArguments);
  Interface interface = DescribeInterface(module);
  BindConstants({{1, nullptr}, {3, nullptr}}, module, interface);
  ASSERT_EQ(MessageOf(Verify(module)), "");
  EXPECT_EQ(WeightCount(module), 2);
  EXPECT_EQ(interface.weights[0].name, "pair[1]");

  std::vector<int64_t> values;
  for (const Literal& result :
       llvm::cantFail(Evaluate(module, {OneElement(10), OneElement(30), OneElement(50),
                                        OneElement(20), OneElement(40)}))) {
    values.push_back(result.GetInteger(0));
  }
  EXPECT_THAT(values, ElementsAre(30, 10, 20, 40, 50));
}

TEST(BindConstants, RemovesArgumentsAndRenumbersTheRest) {
  Module module = ParseAndVerify(kManyArguments);
  Interface interface = DescribeInterface(module);
  BindConstants({{0, std::make_shared<Literal>(OneElement(10))},
                 {3, std::make_shared<Literal>(OneElement(40))}},
                module, interface);
  ASSERT_EQ(MessageOf(Verify(module)), "");
  ASSERT_EQ(interface.arguments.size(), 3U);
  ASSERT_EQ(interface.aliases.size(), 1U);
  EXPECT_EQ(interface.arguments[interface.aliases[0].argument].name, "x");

  std::vector<int64_t> values;
  for (const Literal& result :
       llvm::cantFail(Evaluate(module, {OneElement(20), OneElement(30), OneElement(50)}))) {
    values.push_back(result.GetInteger(0));
  }
  EXPECT_THAT(values, ElementsAre(30, 10, 20, 40, 50));
}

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
