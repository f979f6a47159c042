// What is wrong, unsupported or absurd is refused where it stands, and by name.
#include <string>
#include <string_view>
#include <utility>

#include "gmock/gmock.h"
#include "tests/stablehlo/reading.h"
#include "tests/support/damage.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string Repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string Replaced(std::string bytes, std::string_view before, std::string_view after) {
  return bytes.replace(bytes.find(before), before.size(), after);
}

TEST(Refusals, OfTextGiveTheLineAndTheCause) {
  constexpr std::pair<const char*, const char*> kCases[] = {
      {"%y = stablehlo.abs %z : tensor<2xf32>", "2:20: error: '%z' is not defined earlier"},
      {"%x = stablehlo.abs %x : tensor<2xf32>", "2:1: error: '%x' is defined twice"},
      {"%y = stablehlo.abs %x tensor<2xf32>", "2:23: error: expected ':', found 'tensor'"},
      {"%y = stablehlo.abs %x : (tensor<3xf32>) -> tensor<2xf32>",
       "2:25: error: operand 0 is written as tensor<3xf32>, but was defined as tensor<2xf32>"},
      {"%y = stablehlo.add %x : tensor<2xf32>",
       "2:1: error: add 'add.1' has 1 operand, but needs 2"},
      {"%y = stablehlo.abs %x : tensor<3xf32>", "3:1: error: function 'main' returns f32[3] where"},
      {"%y = stablehlo.absolute %x : tensor<2xf32>",
       "2:1: error: 'stablehlo.absolute' is not supported"},
      {"%y = tosa.abs %x : tensor<2xf32>",
       "2:6: error: 'tosa.abs' is not supported: hlo2cpp reads StableHLO, and not the dialect "
       "'tosa'"},
      {"%y = \"mhlo.abs\"(%x) : (tensor<2xf32>) -> tensor<2xf32>", "2:1: error: 'mhlo.abs' is not"},
      {"%y = stablehlo.abs %x {mode = 1} : tensor<2xf32>",
       "2:1: error: 'stablehlo.abs' has the unknown attribute 'mode'"},
      {"%y = stablehlo.convert %x : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5:-1>>",
       "2:1: error: type '!quant.uniform' is not supported"},
      {"%y = stablehlo.convert %x : (tensor<2xf32>) -> tensor<2xf4E2M1FN>",
       "2:1: error: element type 'f4e2m1fn' is not supported"},
      {"%y = stablehlo.abs %x : tensor<?xf32, #stablehlo.bounds<8>>",
       "2:1: error: dynamic shapes are not supported"},
      {"%y = stablehlo.iota dim = 0 : tensor<4294967296x4294967296xf32>",
       "2:1: error: a tensor of sizes"},
      {"%y = stablehlo.constant dense<[1.0]> : tensor<2xf32>",
       "2:31: error: constant has 1 element here"},
      {"%y = stablehlo.constant dense<256> : tensor<2xi8>",
       "2:31: error: '256' is not a value of type i8"},
      {"%y = stablehlo.constant dense<\"0x0000\"> : tensor<2xf32>",
       "2:1: error: 'stablehlo.constant' has 2 bytes of data"},
      {"%y = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<2xf32>) -> tensor<2xf32>",
       "2:1: error: 'stablehlo.broadcast_in_dim' cannot broadcast f32[2]"},
      {"%y = call @f(%x) : (tensor<2xf32>) -> tensor<2xf32>",
       "2:1: error: the module does not define the function 'f'"},
      {"%y = call @main(%x) : (tensor<2xf32>) -> tensor<2xf32>",
       "2:1: error: function 'main' calls itself"},
  };
  for (const auto& [body, message] : kCases)
    EXPECT_THAT(Refusal(Function(body)), StartsWith(message));
}

TEST(Refusals, CiteTheUsersLine) {
  EXPECT_THAT(
      Refusal(Function(
          R"(%y = stablehlo.real_dynamic_slice %x, %x, %x, %x : tensor<2xf32> loc("/a/model.py":7:1))")),
      AllOf(HasSubstr("takes its strides at run time"), HasSubstr("comes from 'model.py:7'")));
}

TEST(Refusals, AnUnknownAttributeCanBeIgnored) {
  const std::string text = Function("%y = stablehlo.abs %x {mode = 1, my.note} : tensor<2xf32>");
  EXPECT_EQ(llvm::toString(TryToRead(text, "", {"mode"}).takeError()), "");
}

TEST(Refusals, ADamagedFunctionIsNotTakenForProse) {
  const std::string whole = Function("%y = stablehlo.abs %x : tensor<2xf32>");
  EXPECT_THAT(
      Refusal(Replaced(whole, "@main", "@helper") + Replaced(whole, "func.func", "fnuc.func")),
      StartsWith("5:1: error: expected a module or a function"));
}

TEST(Refusals, SeveralPlatformsNeedTheExportsList) {
  EXPECT_THAT(
      Refusal(
          R"(func.func @main(%p: tensor<i32> {jax.global_constant = "_platform_index"}) { return })"),
      HasSubstr("does not say which is the CPU"));
  using namespace std::string_view_literals;
  EXPECT_THAT(Refusal(Replaced(Sample("step.jax"), "\3\0\0\0cpu"sv, "\3\0\0\0tpu"sv)),
              HasSubstr("for the platforms 'cuda', 'tpu'; add 'cpu'"));
}

TEST(Refusals, OfBytecodeGiveTheOffsetAndTheOp) {
  const std::string artifact = Sample("1.15.0.mlirbc");
  EXPECT_THAT(Refusal(Replaced(artifact, "dot_general_v2", "dot_general_v9")),
              testing::ContainsRegex(
                  "^0:[1-9][0-9]+: error: 'vhlo.dot_general_v9' is not supported: this version"));
  EXPECT_THAT(Refusal(Replaced(artifact, "R\x0d", "R\x0f")),
              HasSubstr("0:4: error: 'StableHLO_v1.15.0' wrote version 7"));
  EXPECT_THAT(Refusal(Replaced(artifact, "vhlo", "func")), HasSubstr("not of a portable artifact"));
  EXPECT_THAT(Refusal(artifact.substr(0, artifact.size() / 2)), HasSubstr("cut short or damaged"));
  EXPECT_THAT(Refusal(Sample("step.jax").substr(0, 200)),
              HasSubstr("jax.export file is cut short"));
}

TEST(Refusals, DamageNeverCrashes) {
  for (const std::string& file :
       {Sample("step.jax"),
        llvm::cantFail(ReadModuleFile(HLO2CPP_SOURCE_DIR "/tests/cmake/policy.jax"))}) {
    size_t accepted_truncations = 0;
    ForEachDamage(file, [&](std::string_view bytes) {
      const bool is_accepted = Refusal({bytes.data(), bytes.size()}).empty();
      // The name of the function, which nothing needs, comes last.
      if (is_accepted && bytes.size() + 16 < file.size()) ++accepted_truncations;
    });
    EXPECT_EQ(accepted_truncations, 0);
  }
}

TEST(Limits, DeepNestingIsRefused) {
  constexpr int kDeep = 100'000;
  for (const std::string& body :
       {"%y = stablehlo.abs %x : " + Repeated("tuple<", kDeep),
        "%y = stablehlo.abs %x : " + Repeated("(", kDeep),
        "%y = stablehlo.abs %x {a = " + Repeated("[{a = ", kDeep),
        "%y = stablehlo.abs %x, a = " + Repeated("[", kDeep),
        "%y = stablehlo.abs %x, " + Repeated("window = {", kDeep),
        "%y = stablehlo.abs %x : tensor<2xf32> loc(" + Repeated("\"a\"(", kDeep),
        Repeated("\"stablehlo.if\"(%x) ({", kDeep)}) {
    EXPECT_THAT(Refusal(Function(body)), HasSubstr("nest more than 64 deep")) << body.substr(0, 50);
  }
}

TEST(Limits, CallsMayNestAsDeepAsInHlo) {
  const auto chain = [](int depth) {
    std::string text;
    for (int i = 0; i < depth; ++i) {
      text += "func.func private @f" + std::to_string(i) + "() { call @f" + std::to_string(i + 1) +
              "() : () -> () return }\n";
    }
    return text + "func.func private @f" + std::to_string(depth) + "() { return }\n" +
           "func.func @main() { call @f0() : () -> () return }";
  };
  EXPECT_EQ(Refusal(chain(500)), "");
  EXPECT_THAT(Refusal(chain(5000)), HasSubstr("nest more than 512 deep"));
}

TEST(Limits, WhatIsSharedCannotGrowWithoutEnd) {
  std::string aliases = "#a0 = [1]\n";
  for (int i = 1; i < 60; ++i) {
    const std::string last = "#a" + std::to_string(i - 1);
    aliases += "#a" + std::to_string(i) + " = [" + last + ", " + last + "]\n";
  }
  EXPECT_THAT(Refusal(aliases + Function("%y = stablehlo.custom_call @f() {backend_config = {a = "
                                         "#a59}} : () -> tensor<2xf32>")),
              HasSubstr("too large once what its file shares is written out"));
}

TEST(Limits, ASplatIsNeverWrittenOut) {
  const std::string type = "tensor<1000000x1000000xf32>";
  EXPECT_EQ(Refusal(Function("%y = stablehlo.constant dense<1.0> : " + type, type)), "");
}

}  // namespace
}  // namespace hlo2cpp
