// What a reader sees in a model's code. tests/end_to_end runs it.
#include "compiler/driver/back_end.h"

#include <gmock/gmock.h>

#include "tests/support/built.h"

namespace hlo2cpp {
namespace {

using testing::HasSubstr;

ModelCode CodeFor(llvm::StringRef text) { return Built(ParseAndOptimize(text)).code(); }

TEST(PrintProgram, ShowsTheValuesOfASmallConstant) {
  const ModelCode code = CodeFor(R"(HloModule m ENTRY main {
    i = s32[] parameter(0)
    gains = f32[3] constant({0.5, -2, 7})
    ROOT y = f32[1] dynamic-slice(gains, i), dynamic_slice_sizes={1} })");
  EXPECT_THAT(code.constants, HasSubstr("float kDataGains[] = {0.5f, -2.0f, 7.0f};"));
}

TEST(PrintProgram, NoCommentMakesAnOpItsOwnOperand) {
  const ModelCode code = CodeFor(R"(HloModule m ENTRY main {
    x = f32[99] parameter(0)
    four = f32[] constant(4)
    fours = f32[99] broadcast(four), dimensions={}
    ROOT quarter = divide(x, fours) })");
  EXPECT_THAT(code.functions, HasSubstr("// f32[99] quarter = x * 0.25\n// From HLO 5."));
}

}  // namespace
}  // namespace hlo2cpp
