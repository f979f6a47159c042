#include "compiler/routines/linalg.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using testing::HasSubstr;

// The call that `root`, which may use the parameters a and b, becomes; or else the error.
std::string Describe(const std::string& a, const std::string& b, const std::string& root) {
  const Module module =
      ParseAndVerify("HloModule m\nENTRY main {\na = " + a + " parameter(0)\nb = " + b +
                     " parameter(1)\nROOT r = " + root + "\n}");
  if (!IsLinalgRoutine(*module.entry->root)) return "not linear algebra";
  llvm::Expected<Routine> routine = DescribeLinalg(*module.entry->root);
  if (!routine) return llvm::toString(routine.takeError());
  return routine->function + "(" + llvm::join(routine->settings, ", ") + ")";
}

std::string Call(const std::string& a, const std::string& results, const std::string& target,
                 const std::string& config = "{}") {
  return Describe(
      a, "f32[]",
      results + " custom-call(a), custom_call_target=\"" + target + "\", backend_config=" + config);
}

TEST(DescribeLinalg, LeadingDimensionsAreOneBatch) {
  EXPECT_EQ(Call("c128[2,3,7,5]", "(c128[2,3,7,5], c128[2,3,5])", "lapack_zgeqrf_ffi"),
            "Geqrf<std::complex<double>>(/*batch=*/6, /*rows=*/7, /*cols=*/5)");
}

TEST(DescribeLinalg, TheOpcodeAndTheCustomCallAreOneRoutine) {
  const std::string want =
      "Trsm<float, 3, 5, rt::MatrixSide::kRight, rt::MatrixTriangle::kLower, "
      "rt::MatrixOp::kTranspose, rt::MatrixDiagonal::kStored>(/*batch=*/1)";
  EXPECT_EQ(Describe("f32[5,5]", "f32[3,5]",
                     "f32[3,5] triangular-solve(a, b), lower=true, transpose_a=TRANSPOSE"),
            want);
  EXPECT_EQ(Describe("f32[5,5]", "f32[3,5]",
                     "f32[3,5] custom-call(a, b), custom_call_target=\"lapack_strsm_ffi\", "
                     "backend_config={diag = 78 : ui8, side = 82 : ui8, trans_x = 84 : ui8, "
                     "uplo = 76 : ui8}"),
            want);
}

TEST(DescribeLinalg, ATargetMustExistForItsElementType) {
  EXPECT_EQ(Call("c64[3,3]", "c64[3,3]", "lapack_csyevd_ffi"), "not linear algebra");
  EXPECT_EQ(Call("f32[3,3]", "f32[3,3]", "cholesky"), "not linear algebra");
}

TEST(DescribeLinalg, WrongShapesAreRefusedAtTheCall) {
  const std::string target = "lapack_sgetrf_ffi";
  EXPECT_THAT(Call("f32[7,5]", "(f32[7,5], s32[7], s32[])", target),
              testing::AllOf(testing::StartsWith("5:"),
                             HasSubstr("has s32[7] as result 1, but needs s32[5]")));
  EXPECT_THAT(Call("f64[7,5]", "(f32[7,5], s32[5], s32[])", target),
              HasSubstr("has f64[7,5] as operand 0, but needs f32[7,5]"));
  EXPECT_THAT(Call("f32[7]", "f32[7]", target), HasSubstr("needs an array of rank 2"));
  EXPECT_THAT(Call("f32[7,5]", "f32[7,5]", target), HasSubstr("has 1 result, but needs 3"));
}

TEST(DescribeLinalg, TheConfigMustBeCompleteAndAgreeWithTheShapes) {
  const auto svd = [](const std::string& config) {
    return Call("f32[7,5]", "(f32[7,5], f32[5], f32[7,5], f32[5,5], s32[])", "lapack_sgesdd_ffi",
                config);
  };
  EXPECT_THAT(svd("{mode = 83 : ui8}"), HasSubstr("SingularVectors::kThin"));
  EXPECT_THAT(svd("{mode = 65 : ui8}"), HasSubstr("needs 7 columns in U"));
  EXPECT_THAT(svd("{mode = 79 : ui8}"), HasSubstr("needs 78 (N) or 83 (S) or 65 (A)"));
  EXPECT_THAT(svd("{}"), HasSubstr("has no mode in its backend_config"));
}

TEST(DescribeLinalg, SingularVectorsThatAreNotComputedMayHaveEitherShape) {
  const auto svd = [](const std::string& vectors) {
    return Call("f32[3,4]", "(f32[3,4], f32[3], " + vectors + ", s32[])", "lapack_sgesdd_ffi",
                "{mode = 78 : ui8}");
  };
  EXPECT_THAT(svd("f32[3,3], f32[3,4]"), HasSubstr("kThin, /*with_vectors=*/false"));
  EXPECT_THAT(svd("f32[3,3], f32[4,4]"), HasSubstr("kFull, /*with_vectors=*/false"));
  EXPECT_THAT(svd("f32[3,3], f32[5,4]"), HasSubstr("needs 4 rows in Vt"));
}

}  // namespace
}  // namespace hlo2cpp
