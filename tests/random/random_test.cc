// Each stage of the compiler on random modules.
#include <gmock/gmock.h>

#include <cstdlib>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "compiler/cost/cost_model.h"
#include "compiler/driver/back_end.h"
#include "compiler/eval/evaluator.h"
#include "compiler/host/files.h"
#include "compiler/ir/interpreter/interpreter.h"
#include "compiler/passes/prepare/group_scales.h"
#include "compiler/schedule/print.h"
#include "compiler/schedule/scalarized_ops.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "tests/batch/batch.h"
#include "tests/random/random_case.h"
#include "tests/random/shrink.h"
#include "tests/support/built.h"
#include "tests/support/literals.h"

namespace hlo2cpp {
namespace {

Machine MachineFor(const OpCase& test) { return Machine().ShrunkBy(test.shrinkage); }

TEST(RandomModules, UseEveryOpAndType) {
  std::set<Opcode> opcodes = {Opcode::kRng};  // It has no one right answer.
  std::set<ElementType> types;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    const Module module = ParseAndVerify(seed < 3900 ? RandomModule(seed) : ModuleWithSizes(seed));
    for (const auto& computation : module.computations) {
      for (const auto& instruction : computation->instructions) {
        opcodes.insert(instruction->opcode);
        if (!instruction->shape.is_tuple()) types.insert(instruction->type());
      }
    }
  }
  for (const OpcodeInfo& info : AllOpcodes())
    EXPECT_EQ(opcodes.count(info.opcode), 1) << info.name.str();
  EXPECT_EQ(types.size(), static_cast<size_t>(ElementType::kToken) + 1);
}

TEST(RandomModules, ReachEachMechanism) {
  std::set<std::string> missing = {"rt::DivideByConstant",
                                   "partial = ",
                                   "hlo2cpp_fast_math",
                                   "rt::PackLhs",
                                   "rt::PackRhs",
                                   "kNarrowVectors",
                                   "rt::QuantizedRows",
                                   "rt::ConvolveDepthwise",
                                   "rt::ConvolveWinograd",
                                   "rt::NarrowWeights<rt::S4>",
                                   "rt::NarrowWeights<rt::S4, rt::F16",
                                   "rt::NarrowWeights<int16_t",
                                   "rt::NarrowWeights<rt::BF16>",
                                   "rt::NarrowWeights<int8_t>",
                                   "rt::Generated",
                                   "epilogue(",
                                   "function Prepare",
                                   "halo=",
                                   ".WithRows(",
                                   ".WithBatch(",
                                   "rt::SoftmaxDot",
                                   "product: ",
                                   "scores_keep_nan",
                                   "hn::AllFalse",
                                   "void RunLayer(",
                                   "int64_t layer",
                                   "u8x64",
                                   "s16x32",
                                   "hn::SaturatedAdd",
                                   "rt::Average",
                                   "_planar",
                                   "InLanes<",
                                   "rt::QuotientBy"};
  for (uint64_t seed = 0; seed < 5000 && !missing.empty(); ++seed) {
    const OpCase test = RandomCase(seed);
    const Built built(ParseAndOptimize(test.hlo), MachineFor(test));
    const std::string text =
        test.hlo + Print(built.module, built.schedule) + built.ir() + built.code().functions;
    for (auto sign = missing.begin(); sign != missing.end();) {
      sign = llvm::StringRef(text).contains(*sign) ? missing.erase(sign) : std::next(sign);
    }
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(RandomModules, ReachEachPassOnProducts) {
  std::set<std::string> missing = {"banded-products",       "features-last",   "fold-batch-norms",
                                   "group-scales",          "lookup-products", "one-hot-products",
                                   "pointwise-convolutions"};
  for (uint64_t seed = 0; seed < 1000 && !missing.empty(); ++seed) {
    Module module = ParseAndVerify(RandomModule(seed));
    const auto see = [&](llvm::StringRef pass, const Module&) { missing.erase(pass.str()); };
    Diagnostics warnings;
    ASSERT_EQ(llvm::toString(Optimize(module, {see}, warnings)), "");
    if (MoveGroupScalesIntoProducts(module)) missing.erase("group-scales");
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

// A division so small would be scalar code, unless it links two vector math functions.
TEST(RandomModules, KeepSmallOpsAmongMathFunctionsInVectors) {
  const auto has_one = [](const Computation& computation) {
    const auto scalarized = ScalarizedOps(computation, kMaxScalarizedElements);
    return llvm::any_of(computation.instructions, [&](const auto& op) {
      return op->Is(Opcode::kDivide) && !scalarized.contains(op.get()) &&
             IsStaticAtMost(op->shape.element_count(), kMaxScalarizedElements) &&
             IsBestInVectors(*op->operand(0));
    });
  };
  EXPECT_TRUE(llvm::any_of(llvm::seq<uint64_t>(0, 1000), [&](uint64_t seed) {
    return has_one(*ParseAndOptimize(RandomModule(seed)).entry);
  }));
}

TEST(RandomModules, EachPassKeepsTheResults) {
  for (const OpCase& test : RandomCases(100)) {
    Module module = ParseAndVerify(test.hlo);
    const auto check = [&](llvm::StringRef pass, const Module& after) {
      EXPECT_TRUE(LiteralsMatch(llvm::cantFail(Evaluate(after, test.arguments)), test.results,
                                test.tolerance_factor))
          << test.name << " after " << pass.str();
    };
    Diagnostics warnings;
    ASSERT_EQ(llvm::toString(Optimize(module, {check, /*verify_each=*/true}, warnings)), "")
        << test.name;
    RunBackEnd({{&module}}, {}, {check, {}, {}}, MachineFor(test));
  }
}

// Once memory is planned, this also shows that no two live values share any.
TEST(RandomModules, EachStageOfTheIrKeepsTheResults) {
  ir::InterpreterOptions target;
  for (const OpCase& test : RandomCases(60)) {
    const llvm::PrettyStackTraceString on_crash(test.name.c_str());
    target.lanes = target.lanes == 1 ? 16 : target.lanes / 4;
    target.shares_aliases = !target.shares_aliases;
    std::string last_text;
    bool has_failed = false;
    const auto check = [&](llvm::StringRef stage, const ir::Program& program) {
      const std::string text = ir::Print(program);
      if (has_failed || std::exchange(last_text, text) == text) return;
      llvm::Expected<std::vector<Literal>> results = ir::Interpret(program, test.arguments, target);
      const std::string fault =
          results ? LiteralsMatch(*results, test.results, test.tolerance_factor).message()
                  : MessageOf(results.takeError());
      has_failed = !fault.empty();
      EXPECT_EQ(fault, "") << test.name << " after " << stage.str();
    };
    Module module = ParseAndOptimize(test.hlo);
    RunBackEnd({{&module}}, {}, {{}, {}, check}, MachineFor(test));
  }
}

std::vector<bool> Fails(const std::vector<OpCase>& cases, Build build) {
  std::vector<bool> verdicts;
  for (const std::string& faults : CompiledFaults(cases, build))
    verdicts.push_back(!faults.empty());
  return verdicts;
}

TEST(RandomModules, CompiledCodeMatchesTheInterpreter) {
  const Build build =
      std::getenv("HLO2CPP_EVERY_TARGET") != nullptr ? Build::kPortable : Build::kNative;
  const std::vector<OpCase> cases = RandomCases(40);
  const std::vector<std::string> faults = CompiledFaults(cases, build);
  for (size_t i = 0; i < cases.size(); ++i) EXPECT_EQ(faults[i], "") << cases[i].name;
  const auto first = llvm::find_if(faults, [](const std::string& each) { return !each.empty(); });
  if (first == faults.end() || std::getenv("HLO2CPP_NO_SHRINKING") != nullptr) return;
  const auto fails = [&](const std::vector<OpCase>& smaller) { return Fails(smaller, build); };
  ADD_FAILURE() << "The first shrinks to:\n" << Shrink(cases[first - faults.begin()], fails).hlo;
}

TEST(Shrink, LeavesOnlyTheOpAtFault) {
  const auto has_dot = [](const OpCase& test) {
    return llvm::StringRef(test.hlo).split("ENTRY").second.contains(" dot(");
  };
  const auto fails = [&](const std::vector<OpCase>& cases) {
    std::vector<bool> verdicts(cases.size());
    llvm::transform(cases, verdicts.begin(), has_dot);
    return verdicts;
  };
  uint64_t seed = 0;
  while (Shrink(RandomCase(seed), fails).hlo == RandomCase(seed).hlo) ++seed;
  const Module module = ParseAndVerify(Shrink(RandomCase(seed), fails).hlo);
  EXPECT_TRUE(module.entry->root->Is(Opcode::kDot));
  for (const Instruction* operand : module.entry->root->operands)
    EXPECT_TRUE(operand->operands.empty());
}

// So that a difference can be traced to its op.
std::string ReturningEveryArray(llvm::StringRef hlo) {
  const Module module = ParseAndVerify(hlo);
  std::vector<std::string> names;
  for (const auto& op : module.entry->instructions) {
    if (op->shape.is_array() && !op->Is(Opcode::kAllReduceStart)) names.push_back(op->name());
  }
  const llvm::StringRef body = hlo.split('\n').second.rsplit("ROOT").first;
  return "HloModule random\n" + body.str() + "ROOT r = tuple(" + llvm::join(names, ", ") + ")\n}\n";
}

// For tools/second_opinion.py. Each case is its module, then the bytes of its arguments and
// results.
TEST(RandomModules, DISABLED_AreSavedInTheCurrentFolder) {
  for (const OpCase& test : RandomCases(1000)) {
    const std::string hlo = ReturningEveryArray(test.hlo);
    const std::vector<Literal> results =
        llvm::cantFail(Evaluate(ParseAndVerify(hlo), test.arguments));
    std::string bytes;
    for (const Literal& literal : llvm::concat<const Literal>(test.arguments, results))
      bytes.append(literal.bytes().begin(), literal.bytes().end());
    ASSERT_EQ(
        llvm::toString(ReplaceFiles(".", {{test.name + ".hlo", hlo}, {test.name + ".bin", bytes}})),
        "");
  }
}

}  // namespace
}  // namespace hlo2cpp
