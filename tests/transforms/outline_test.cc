// What is made of repeated statements, and how it reads. tests/random checks the values.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compiler/transforms/repeats.h"
#include "llvm/Support/FormatVariadic.h"
#include "tests/support/built.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<Repeat> RepeatsIn(const std::string& letters) {
  return FindRepeats(std::vector<int>(letters.begin(), letters.end()));
}

TEST(FindRepeats, TakesTheWholeOfALayerThatHasARepeatWithinIt) {
  EXPECT_THAT(RepeatsIn("enmQAnmFnmQAnmFnmQAnmFnmz"),
              ElementsAre(FieldsAre(7, ElementsAre(1, 8, 15))));
}

TEST(FindRepeats, LeavesOutAnOccurrenceThatDiffers) {
  EXPECT_THAT(RepeatsIn("abcXef-abcdef+abcdef*abcdef/abcdef"),
              ElementsAre(FieldsAre(6, ElementsAre(7, 14, 21, 28))));
}

TEST(FindRepeats, IgnoresWhatIsNotWorthAName) {
  for (const char* letters : {"", "abc", "aaaaaaaa", "ab-ab"})
    EXPECT_THAT(RepeatsIn(letters), IsEmpty());
}

// Each layer has `count` weights of its own, and its own row of one table.
Built Layers(int layers, int count) {
  std::string text =
      "ENTRY main {\nx0_0 = f32[19,67] parameter(0)\ntable = f32[9,67] parameter(1)\n";
  for (int layer = 0; layer < layers; ++layer) {
    const std::string scope =
        llvm::formatv(", metadata={{op_name=\"jit(f)/block_{0}/op\"}\n", layer);
    for (int i = 0; i < count; ++i) {
      text += llvm::formatv(
          "block{0}_w{1} = f32[67,67] parameter({2})\nx{0}_{3} = dot(x{0}_{1}, block{0}_w{1}), "
          "lhs_contracting_dims={{1}, rhs_contracting_dims={{{4}}{5}",
          layer, i, 2 + layer * count + i, i + 1, i == 0 ? 1 : 0, scope);
    }
    text += llvm::formatv(R"(row{0} = slice(table), slice={{[{0}:{1}], [0:67]}
      rows{0} = f32[19,1,67] broadcast(row{0}), dimensions={{1,2}
      biases{0} = f32[19,67] reshape(rows{0})
      turned{0} = reverse(x{0}_{2}), dimensions={{0}
      x{1}_0 = add(turned{0}, biases{0}){3})",
                          layer, layer + 1, count, scope);
  }
  return Built(text + "}");
}

size_t Count(const std::string& code, llvm::StringRef text) {
  return llvm::StringRef(code).count(text);
}

TEST(Outline, ARepeatedLayerIsOneFunctionUnderItsScopesName) {
  const std::string code = Layers(5, 2).code().functions;
  EXPECT_EQ(Count(code, "void RunBlock("), 1U);
  EXPECT_EQ(Count(code, "  RunBlock("), 5U);
  EXPECT_EQ(Count(code, "rt::Gemm<"), 2U);
  EXPECT_THAT(code, AllOf(HasSubstr("// block_4\n"), HasSubstr("table + 268")));
}

TEST(Outline, ALayerWithManyWeightsFindsThemByItsNumber) {
  const std::string code = Layers(3, 9).code().functions;
  EXPECT_THAT(code,
              AllOf(HasSubstr("RunBlock(context, args, 2, "), HasSubstr("args[layer * 9 + 2]")));
}

TEST(Outline, MoreLayersNeedNoMoreArena) {
  EXPECT_LE(Layers(8, 3).program.arena_bytes, Layers(4, 3).program.arena_bytes);
}

TEST(Outline, CopyingACacheDoesNotSetTheFirstLayerApart) {
  std::string text = R"(HloModule m, input_output_alias={ {0}: (1, {}, may-alias) } ENTRY main {
    x0 = f32[19,67] parameter(0)
    cache0 = f32[170,67] parameter(1)
    w = f32[67,67] parameter(2)
    zero = s32[] constant(0))";
  for (int layer = 0; layer < 4; ++layer) {
    text += llvm::formatv(R"(
      h{0} = dot(x{0}, w), lhs_contracting_dims={{1}, rhs_contracting_dims={{1}
      row{0} = s32[] constant({2})
      cache{1} = dynamic-update-slice(cache{0}, h{0}, row{0}, zero)
      seen{0} = slice(cache{1}), slice={{[{2}:{3}], [0:67]}
      mixed{0} = dot(seen{0}, w), lhs_contracting_dims={{1}, rhs_contracting_dims={{0}
      even{0} = slice(mixed{0}), slice={{[0:38:2], [0:67]}
      x{1} = tanh(even{0}))",
                          layer, layer + 1, 38 * layer, 38 * layer + 38);
  }
  text += " ROOT r = tuple(cache4, x4) }";
  const std::string code = Built(ParseAndOptimize(text)).code().functions;
  EXPECT_LT(code.find("rt::Copy(cache0"), code.find("  Run", code.find("void Run(")));
  EXPECT_EQ(Count(code.substr(code.find("void Run(")), "  Run"), 4U) << code;
}

TEST(Outline, TheSourceOfATransposedCopyIsOnlyRead) {
  std::string text = R"(
    more {
      state = (s32[], f32[1001,5]) parameter(0)
      i = get-tuple-element(state), index=0  n = s32[] constant(100)
      ROOT c = compare(i, n), direction=LT }
    turn {
      state = (s32[], f32[1001,5]) parameter(0)
      i = get-tuple-element(state), index=0  one = s32[] constant(1)  j = add(i, one)
      x = get-tuple-element(state), index=1  zero = f32[] constant(0)
      sums = reduce(x, zero), dimensions={1}, to_apply=add_f32
      spread = f32[1001,5] broadcast(sums), dimensions={0}
      others = reverse(x), dimensions={0}
      y = multiply(others, spread)  ROOT t = tuple(j, y) }
    ENTRY main { zero = s32[] constant(0))";
  for (int i = 0; i < 4; ++i) {
    text += llvm::formatv(R"(
      x{0} = f32[1001,5] parameter({0})  start{0} = tuple(zero, x{0})
      end{0} = while(start{0}), condition=more, body=turn
      y{0} = get-tuple-element(end{0}), index=1  z{0} = negate(y{0}))",
                          i);
  }
  const std::string code = Built(text + " ROOT r = tuple(z0, z1, z2, z3) }").code().functions;
  EXPECT_EQ(Count(code, "rt::CopyTransposed("), 1U);
  EXPECT_EQ(Count(code, "  RunLayer("), 4U) << code;
}

TEST(PrintedCode, AKernelWithNoValuesStillGetsTheHeaderOfItsBounds) {
  const ModelCode code = Built(R"(ENTRY main {
    x = f32[1021,1031] parameter(0)
    ROOT y = transpose(x), dimensions={1,0} })")
                             .code();
  EXPECT_THAT(code.functions, HasSubstr("rt::ClampIndex"));
  EXPECT_EQ(code.runtime_headers.count("runtime/ops/lanes-inl.h"), 1U);
}

TEST(Readability, AKernelHasItsFormulaAndTheUsersNames) {
  const Built norm(R"hlo(ENTRY main {
    x.1 = f32[71,67] parameter(0)
    gain.1 = f32[] parameter(1)
    broadcast.2 = f32[71,67] broadcast(gain.1), dimensions={}
    sub.3 = subtract(x.1, broadcast.2)
    tanh.4 = tanh(x.1)
    ROOT mul.5 = multiply(sub.3, tanh.4), metadata={op_name="jit(f)/gate/mul"} })hlo");
  EXPECT_THAT(
      norm.code().functions,
      AllOf(HasSubstr("// f32[71,67] gate_mul = (x - gain) * tanh(x)\n"),
            HasSubstr("void FusedGateMul("), HasSubstr("float gain,"), Not(HasSubstr("_1"))));
}

TEST(Readability, SmallConstantsAreNumbersAndTheRestComeLast) {
  const Built scaled(R"(ENTRY main {
    x = f32[19] parameter(0)
    taps = f32[19] constant({1.5, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1})
    caps = f32[19] constant({inf, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1})
    scaled = multiply(x, taps)
    ROOT y = minimum(scaled, caps) })");
  EXPECT_THAT(scaled.code().constants, HasSubstr("constexpr float kDataTaps[] = {1.5f, 2.0f,"));
  EXPECT_THAT(scaled.code().bulk_data, AllOf(HasSubstr("kDataCaps"), Not(HasSubstr("kDataTaps"))));
}

}  // namespace
}  // namespace hlo2cpp
