#include "compiler/eval/evaluator.h"

#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <string>

#include "tests/support/literals.h"
#include "tests/support/op_cases.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::HasSubstr;

Literal F32(double value) { return Literal::Scalar(ElementType::kF32, value); }

std::vector<Literal> Results(llvm::StringRef hlo, llvm::ArrayRef<Literal> arguments) {
  return llvm::cantFail(Evaluate(ParseAndVerify(hlo), arguments));
}

std::string Refusal(llvm::StringRef hlo) {
  const Module module = ParseAndVerify(hlo);
  return toString(Evaluate(module, RandomArguments(module, 1)).takeError());
}

TEST(Evaluator, GivesTheResultsOfEveryOpCase) {
  for (const OpCase& op_case : AllOpCases()) {
    auto results = Evaluate(ParseAndVerify(op_case.hlo), op_case.arguments);
    ASSERT_TRUE(static_cast<bool>(results)) << op_case.name << toString(results.takeError());
    EXPECT_TRUE(LiteralsMatch(*results, op_case.results, op_case.tolerance_factor)) << op_case.name;
  }
}

TEST(OpCases, UseEveryOpcodeWhoseResultIsDetermined) {
  std::set<Opcode> used;
  for (const OpCase& op_case : AllOpCases()) {
    const Module module = ParseAndVerify(op_case.hlo);
    for (const auto& instruction : module.entry->instructions) used.insert(instruction->opcode);
  }
  for (const OpcodeInfo& info : AllOpcodes()) {
    EXPECT_EQ(used.count(info.opcode) != 0, info.opcode != Opcode::kRng) << info.name.str();
  }
}

TEST(Evaluator, MultiplyAddRoundsOnce) {
  // The product lies halfway between two floats, and the addend is too small for a double to keep.
  constexpr llvm::StringLiteral kHlo = R"(ENTRY main {
    x = f32[] parameter(0)
    y = f32[] parameter(1)
    ROOT r = f32[] fma(x, x, y) })";
  EXPECT_TRUE(LiteralsMatch(Results(kHlo, {F32(1 + 0x1p-12), F32(0x1p-80)}),
                            {F32(1 + 0x1p-11 + 0x1p-23)}, 0));
}

TEST(Evaluator, SumsRoundOnce) {
  constexpr llvm::StringLiteral kHlo = R"(
    sum { a = bf16[] parameter(0) b = bf16[] parameter(1) r = bf16[] add(a, b) }
    ENTRY main {
      zero = bf16[] constant(0)
      one = bf16[] constant(1)
      ones = bf16[1000] broadcast(one), dimensions={}
      ROOT r = bf16[] reduce(ones, zero), dimensions={0}, to_apply=sum })";
  EXPECT_TRUE(LiteralsMatch(Results(kHlo, {}), {Literal::Scalar(ElementType::kBF16, 1000)}, 0));
}

TEST(Evaluator, ElidedConstantsFollowTheParameters) {
  const Module module = ParseAndVerify(R"(ENTRY main {
    c = f32[11] constant({...})
    x = f32[11] parameter(0)
    ROOT r = (f32[11], f32[11]) tuple(c, x) })");
  const std::vector<Literal> arguments = RandomArguments(module, 1);
  EXPECT_TRUE(
      LiteralsMatch(llvm::cantFail(Evaluate(module, arguments)), {arguments[1], arguments[0]}, 0));
  EXPECT_THAT(toString(EvaluateInstruction(*module.entry->root->operand(0), {}).takeError()),
              HasSubstr("elided"));
}

TEST(Evaluator, RunsFlatControlFlow) {
  constexpr llvm::StringLiteral kHlo = R"(
    less { a = f32[] parameter(0) b = f32[] parameter(1) r = pred[] compare(a, b), direction=LT }
    twice { a = f32[] parameter(0) b = f32[] parameter(1) c = f32[] add(a, a) r = tuple(c, b) }
    first { a = f32[] parameter(0) b = f32[] parameter(1) r = tuple(a) }
    second { a = f32[] parameter(0) b = f32[] parameter(1) r = tuple(b) }
    ENTRY main {
      x = f32[] parameter(0)
      y = f32[] parameter(1)
      p = pred[] compare(x, y), direction=GT
      w = (f32[], f32[]) while(x, y), condition=less, body=twice, flat=true
      c = (f32[]) conditional(p, x, y), true_computation=first, false_computation=second, flat=true
      ROOT r = tuple(w, c) })";
  EXPECT_TRUE(LiteralsMatch(Results(kHlo, {F32(3), F32(20)}), {F32(24), F32(20), F32(20)}, 0));
}

TEST(Evaluator, EvaluatesOneInstructionOnOperandsOfTheRightShape) {
  const Module module = ParseAndVerify("ENTRY main { x = f32[] parameter(0) r = f32[] negate(x) }");
  const Instruction& negate = *module.entry->root;
  const Literal right = F32(2);
  const Literal wrong = Literal::Scalar(ElementType::kS32, 2);
  EXPECT_TRUE(LiteralsMatch(llvm::cantFail(EvaluateInstruction(negate, {&right})), {F32(-2)}, 0));
  EXPECT_THAT(toString(EvaluateInstruction(negate, {&wrong}).takeError()), HasSubstr("got s32[]"));
}

TEST(Evaluator, NamesWhatItCannotEvaluate) {
  EXPECT_THAT(Refusal(R"(ENTRY main { x = f32[] parameter(0)
                           noise = f32[3] rng(x, x), distribution=rng_uniform })"),
              HasSubstr("rng 'noise'"));
  EXPECT_THAT(Refusal(R"(ENTRY main { r = f32[] custom-call(), custom_call_target="mystery" })"),
              HasSubstr("mystery"));
  EXPECT_THAT(Refusal(R"(ENTRY main { x = f32[2,3] parameter(0)
                r = (f32[2,3], s32[]) custom-call(x), custom_call_target="lapack_spotrf_ffi" })"),
              HasSubstr("lapack_spotrf_ffi"));
}

TEST(LiteralsMatch, TellsWrongValuesFromRounding) {
  EXPECT_TRUE(LiteralsMatch({F32(1.000001)}, {F32(1)}));
  EXPECT_FALSE(LiteralsMatch({F32(1.0001)}, {F32(1)}));
  EXPECT_FALSE(LiteralsMatch({F32(-0.0)}, {F32(0)}, 0));
  EXPECT_FALSE(LiteralsMatch({F32(NAN)}, {F32(1)}));
  EXPECT_FALSE(LiteralsMatch({F32(1)}, {F32(INFINITY)}));
}

}  // namespace
}  // namespace hlo2cpp
