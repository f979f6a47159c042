#include "compiler/schedule/step_summary.h"

#include <gtest/gtest.h>

#include "tests/support/built.h"

namespace hlo2cpp {
namespace {

// The flops and bytes of a module that is one step.
std::pair<double, double> Counts(const std::string& body, const std::string& attributes = "") {
  const Built built("ENTRY main {" + body + "}", attributes);
  EXPECT_EQ(built.steps().size(), 1U);
  const StepSummary summary = Summarize(built.steps().back());
  return {summary.flops, summary.bytes};
}

TEST(Summarize, AProductCountsItsEpilogueButNotWhatPassesBetweenThem) {
  EXPECT_EQ(Counts(R"(
    x = f32[30,50] parameter(0)
    w = bf16[50,70] parameter(1)
    bias = f32[70] parameter(2)
    wide = f32[50,70] convert(w)
    h = f32[30,70] dot(x, wide), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    biases = f32[30,70] broadcast(bias), dimensions={1}
    ROOT y = f32[30,70] add(h, biases))"),
            std::pair(30. * 70 * (2 * 50 + 1), 4. * (30 * 50 + 70 + 30 * 70) + 2 * 50 * 70));
}

TEST(Summarize, AReductionCountsWhatIsInlinedAndReadsItsOperandOnce) {
  EXPECT_EQ(Counts(R"(
    x = f32[70,110] parameter(0)
    e = f32[70,110] exponential(x)
    p = f32[70,110] subtract(e, x)
    zero = f32[] constant(0)
    ROOT y = f32[70] reduce(p, zero), dimensions={1}, to_apply=add_f32)"),
            std::pair(3. * 70 * 110, 4. * (70 * 110 + 70)));
}

TEST(Summarize, SlicesAndUpdatesCountOnlyWhatTheyTouch) {
  EXPECT_EQ(Counts(R"(
    cache = f32[9000] parameter(0)
    x = f32[7000] parameter(1)
    at = s32[] parameter(2)
    part = f32[300] dynamic-slice(x, at), dynamic_slice_sizes={300}
    ROOT y = f32[9000] dynamic-update-slice(cache, part, at))",
                   ", input_output_alias={ {}: (0, {}, may-alias) }"),
            std::pair(0., 4. * (300 + 300 + 1)));
}

TEST(Summarize, AnFftHasItsUsualCount) {
  EXPECT_EQ(Counts(R"(
    x = c64[3,64] parameter(0)
    ROOT y = c64[3,64] fft(x), fft_type=FFT, fft_length={64})"),
            std::pair(3. * 5 * 64 * 6, 2. * 8 * 3 * 64));
}

}  // namespace
}  // namespace hlo2cpp
