// --sparse, and the hint about --fast-math.
#include <gmock/gmock.h>

#include <string>

#include "tests/commands/command_line.h"
#include "tests/support/derivatives.h"

namespace hlo2cpp {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class SparseResultsOnTheCommandLine : public CommandLine {
 protected:
  void SetUp() override {
    CommandLine::SetUp();
    Write("chain.hlo", ChainJacobian(5, /*is_fast=*/false));
  }
};

TEST_F(SparseResultsOnTheCommandLine, AreDrawnAndVerified) {
  ASSERT_EQ(Hlo2cpp("inspect chain.hlo --fast-math --sparse 'jac*'"), 0) << Messages();
  EXPECT_THAT(Messages(), AllOf(HasSubstr("f64[13]"),
                                HasSubstr("The 13 nonzeros of jacobian, which is 5 by 5:\n  "
                                          "**...\n  ***..\n  .***.\n  ..***\n  ...**\n")));
  EXPECT_EQ(Hlo2cpp("verify chain.hlo --fast-math --sparse jacobian"), 0) << Messages();
}

TEST_F(SparseResultsOnTheCommandLine, KeepWhatCouldBeNanWithoutFastMath) {
  ASSERT_EQ(Hlo2cpp("chain.hlo --sparse jacobian -o chain.cc"), 0) << Messages();
  EXPECT_THAT(Messages(), HasSubstr("warning: most of the sparse result 'jacobian' is kept"));
  EXPECT_THAT(Read("chain.h"), HasSubstr("CHAIN_SPARSE_JACOBIAN_NONZEROS = 25"));
}

TEST_F(SparseResultsOnTheCommandLine, ChangeTheFingerprintWithTheirPattern) {
  const auto fingerprint = [&](const std::string& values) {
    Write("m.hlo", "ENTRY main { ROOT y = f32[2,2] constant(" + values + ") }");
    EXPECT_EQ(Hlo2cpp("m.hlo --sparse y -o m.cc"), 0) << Messages();
    const std::string header = Read("m.h");
    return header.substr(header.find("#define m_create "), 50);
  };
  EXPECT_EQ(fingerprint("{{1, 0}, {0, 2}}"), fingerprint("{{3, 0}, {0, 4}}"));
  EXPECT_NE(fingerprint("{{1, 0}, {0, 2}}"), fingerprint("{{0, 1}, {2, 0}}"));
}

TEST_F(SparseResultsOnTheCommandLine, AreRefusedByName) {
  Write("m.hlo", R"(ENTRY main { cube = f32[2,2,2] parameter(0)  total = f32[2,2] parameter(1)
      waves = c64[2,2] parameter(2)  ROOT r = tuple(cube, total, waves) })");
  const std::pair<std::string, std::string> refusals[] = {
      {"--sparse cube", "'cube', f32[2,2,2], cannot be sparse: it has more than two dimensions"},
      {"--sparse waves", "cannot be sparse: it is complex"},
      {"--sparse total --state total", "cannot be sparse: it is the next value of a state"},
      {"--sparse hessian", "matches no name among the results, which are 'cube', 'total'"}};
  for (const auto& [flags, message] : refusals) {
    EXPECT_EQ(Hlo2cpp("m.hlo -o m.cc " + flags), 1) << flags;
    EXPECT_THAT(Messages(), HasSubstr(message));
  }
}

TEST_F(CommandLine, InspectSaysWhenFastMathWouldRemoveMostOfTheWork) {
  Write("chain.hlo", ChainJacobian(2001, /*is_fast=*/false));
  ASSERT_EQ(Hlo2cpp("inspect chain.hlo"), 0);
  EXPECT_THAT(Messages(), HasSubstr("With --fast-math, a run would do"));
  for (const char* arguments : {"inspect chain.hlo --fast-math", "inspect add.hlo"}) {
    ASSERT_EQ(Hlo2cpp(arguments), 0);
    EXPECT_THAT(Messages(), Not(HasSubstr("Hint")));
  }
}

}  // namespace
}  // namespace hlo2cpp
