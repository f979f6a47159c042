// Each stage of the compiler on random modules whose sizes are chosen at run time.

#include <cstdlib>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/eval/interpreter.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/ir/interpreter/interpreter.h"
#include "gmock/gmock.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "tests/batch/batch.h"
#include "tests/random/random_case.h"
#include "tests/support/built.h"
#include "tests/support/literals.h"

namespace hlo2cpp {
namespace {

TEST(RandomSizes, ReachEachMechanism) {
  llvm::EnablePrettyStackTrace();
  // A mechanism counts only on a line that has a size, or that names a shape which has one.
  std::set<std::string> missing = {"rt::Gemm<",
                                   "rt::GemmOfAnyRows",
                                   "rt::Convolve(",
                                   "rt::ConvolveDepthwiseUpTo",

                                   "rt::SoftmaxDot",

                                   "rt::ArgSort",
                                   "rt::TopK",
                                   "rt::Cholesky<",
                                   "rt::Trsm<",
                                   "rt::Pack",
                                   ".WithRows(",
                                   ".WithBatch(",
                                   "rt::LoadSpaced",
                                   "rt::StoreSpaced",

                                   "rt::CopyTransposed",
                                   "rt::DoubleBuffer",
                                   "_planar",
                                   ".If(",
                                   "trip <"};
  for (const uint64_t seed : Seeds(3000)) {
    if (missing.empty()) break;
    const llvm::PrettyStackTraceFormat on_crash("Seed %d", static_cast<int>(seed));
    const Built built(ParseAndOptimize(ModuleWithSizes(seed)),
                      Machine().ShrunkBy(ShrinkageOf(seed)));
    const std::string code = built.code().functions;
    for (const llvm::StringRef statement : llvm::split(code, ';')) {
      if (!statement.contains("sizes")) continue;
      for (auto sign = missing.begin(); sign != missing.end();)
        sign = statement.contains(*sign) ? missing.erase(sign) : std::next(sign);
    }
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(RandomSizes, EachPassAndEachStageOfTheIrKeepsTheResults) {
  llvm::EnablePrettyStackTrace();
  ir::InterpreterOptions target;
  for (const uint64_t seed : Seeds(12)) {
    const std::vector<OpCase> cases = CasesWithSizes(seed);
    const llvm::PrettyStackTraceString on_crash(cases[0].name.c_str());
    target.lanes = target.lanes == 1 ? 16 : target.lanes / 4;
    target.shares_aliases = !target.shares_aliases;
    bool has_failed = false;
    const auto check = [&](llvm::StringRef stage, const auto& run) {
      for (const OpCase& test : cases) {
        if (has_failed) return;
        llvm::Expected<std::vector<Literal>> results = run(test);
        const std::string fault =
            results ? LiteralsMatch(*results, test.results, test.tolerance_factor).message()
                    : MessageOf(results.takeError());
        has_failed = !fault.empty();
        EXPECT_EQ(fault, "") << test.name << " after " << stage.str();
      }
    };
    const auto check_graph = [&](llvm::StringRef pass, const Module& after) {
      check(pass, [&](const OpCase& test) {
        return Evaluate(AtSizes(after, test.sizes), test.arguments);
      });
    };
    std::string last_text;
    const auto check_ir = [&](llvm::StringRef stage, const ir::Program& program) {
      const std::string text = ir::Print(program);
      if (std::exchange(last_text, text) == text) return;
      check(stage, [&](const OpCase& test) {
        target.sizes = test.sizes;
        return ir::Interpret(program, test.arguments, target);
      });
    };
    Module module = ParseAndVerify(cases[0].hlo);
    Diagnostics warnings;
    ASSERT_EQ(llvm::toString(Optimize(module, {check_graph, /*verify_each=*/true}, warnings)), "")
        << cases[0].name;
    RunBackEnd({{&module}}, {}, {check_graph, {}, check_ir},
               Machine().ShrunkBy(cases[0].shrinkage));
  }
}

TEST(RandomSizes, CompiledCodeMatchesTheInterpreterAtEachSize) {
  std::vector<OpCase> cases;
  for (const uint64_t seed : Seeds(16)) llvm::append_range(cases, CasesWithSizes(seed));
  ExpectCompiledResults(
      cases, std::getenv("HLO2CPP_EVERY_TARGET") != nullptr ? Build::kPortable : Build::kNative);
}

}  // namespace

}  // namespace hlo2cpp
