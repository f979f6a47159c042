#include "compiler/driver/bind_constants.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/driver/argument_names.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/verify/verifier.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
  BindConstants({{1, int64_t{0}}, {3, int64_t{1}}}, module, interface);
  ASSERT_EQ(MessageOf(Verify(module)), "");
  EXPECT_EQ(module.elided_constants.back().weight, 1);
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

}  // namespace
}  // namespace hlo2cpp
