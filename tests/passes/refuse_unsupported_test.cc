#include "compiler/passes/normalize/refuse_unsupported.h"

#include <gmock/gmock.h>

#include <string>

#include "compiler/passes/normalize/drop_callbacks.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp::expansion_testing {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string Refusal(const std::string& root, const std::string& preamble = "") {
  return llvm::toString(RefuseUnsupported(ParseAndVerify(
      "HloModule m" + preamble + "\nENTRY main {\nx = f32[8,256]{1,0:T(8,128)} parameter(0)\n" +
      "ROOT y = " + root + "\n}")));
}

TEST(RefuseUnsupported, AnUnknownTargetIsNamedWithItsPythonSource) {
  EXPECT_THAT(Refusal(R"(f32[4] custom-call(x), custom_call_target="my_kernel",
                         metadata={source_file="model.py" source_line=12})"),
              AllOf(testing::StartsWith("4:"), HasSubstr("my_kernel"), HasSubstr("model.py:12")));
}

TEST(RefuseUnsupported, OnlyAPrintIsDroppedUnasked) {
  const auto refusal = [](const std::string& name, const std::string& shape, bool may_drop) {
    const Module module =
        ParseAndVerify("main { " + name + " = " + shape +
                       R"( custom-call(), custom_call_target="xla_ffi_python_cpu_callback" })");
    return llvm::toString(RefuseUnsupported(module, may_drop));
  };
  EXPECT_EQ(refusal("debug_print.1", "()", false), "");
  for (const char* name : {"debug_callback.1", "io_callback.1", "debug_printer", "custom-call.3"}) {
    EXPECT_THAT(refusal(name, "()", false), HasSubstr("--drop-callbacks"));
    EXPECT_THAT(refusal(name, "token[]", false), HasSubstr("--drop-callbacks"));
    EXPECT_EQ(refusal(name, "()", true), "");
    EXPECT_THAT(refusal(name, "f32[4]", true), HasSubstr("pure_callback"));
  }
}

TEST(RefuseUnsupported, KnownTargetsMustHaveTheirShapes) {
  for (const std::string target :
       {"Sharding", "TopK", "cpu_csr_sparse_dense_ffi", "lapack_spotrf_ffi", "__cublas$gemm",
        "cpu_lgamma_ffi", "dce_sink"}) {
    EXPECT_THAT(Refusal("f32[4] custom-call(x), custom_call_target=\"" + target + "\""),
                AllOf(HasSubstr("error"), testing::Not(HasSubstr("unsupported target"))))
        << target;
  }
}

TEST(RefuseUnsupported, SeveralDevicesAreRefused) {
  EXPECT_THAT(Refusal("f32[16,256] all-gather(x), replica_groups={{0,1}}, dimensions={0}",
                      ", replica_count=2"),
              AllOf(HasSubstr("all-gather"), HasSubstr("2 devices")));
  EXPECT_THAT(Refusal("u32[] replica-id()", ", replica_count=2"), HasSubstr("2 devices"));
  EXPECT_EQ(Refusal("u32[] replica-id()"), "");
}

TEST(RefuseUnsupported, AnFftHasALimitToItsLength) {
  EXPECT_THAT(llvm::toString(RefuseUnsupported(ParseAndVerify(R"(HloModule m ENTRY main {
                x = c64[1099511627777] parameter(0)
                ROOT y = c64[1099511627777] fft(x), fft_type=FFT, fft_length={1099511627777} })"))),
              HasSubstr("too long"));
}

TEST(RefuseUnsupported, ABitcastMayNotReorderTiles) {
  EXPECT_THAT(Refusal("f32[2,8,128]{2,1,0:T(8,128)} bitcast(x)"), HasSubstr("tiled"));
  EXPECT_EQ(Refusal("f32[1,8,256]{2,1,0:T(8,128)} bitcast(x)"), "");
}

TEST(RefuseUnsupported, ComputationsOnElementsHoldOnlyScalarsUnlessTheyNeverRun) {
  const std::string callees = R"(
    inner { a = f32[] parameter(0)  v = f32[1] reshape(a)  ROOT s = f32[] reshape(v) }
    outer { a = f32[] parameter(0)  ROOT c = f32[] call(a), to_apply=inner }
    unused { ROOT c = f32[] custom-call(), custom_call_target="my_kernel" })";
  EXPECT_THAT(Refusal("f32[8,256] map(x), dimensions={0,1}, to_apply=outer", callees),
              AllOf(HasSubstr("reshape 'v'"), HasSubstr("map 'y'")));
  EXPECT_EQ(Refusal("f32[8,256] negate(x)", callees), "");
}

TEST(DropCallbacks, PrintsGoWithAWarningEach) {
  Diagnostics warnings;
  const std::string text = R"(HloModule m
    ENTRY main {
      x = f32[3] parameter(0)  t = token[] after-all()
      debug_print.1 = () custom-call(x), custom_call_target="xla_ffi_python_cpu_callback",
          custom_call_has_side_effect=true
      debug_print.2 = token[] custom-call(t, x), custom_call_target="xla_ffi_python_cpu_callback",
          custom_call_has_side_effect=true
      ROOT y = (token[], f32[3]) tuple(debug_print.2, x)
    })";
  WarnOfDebugPrints(ParseAndVerify(text), warnings);
  EXPECT_THAT(FindAll(After(text, DropCallbacks), Opcode::kCustomCall), testing::IsEmpty());
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_THAT(warnings[0].message, HasSubstr("'debug_print.1'"));
}

}  // namespace
}  // namespace hlo2cpp::expansion_testing
