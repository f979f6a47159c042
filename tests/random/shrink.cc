#include "tests/random/shrink.h"

#include <optional>
#include <string>
#include <utility>

#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

struct Candidate {
  OpCase test;
  size_t size;
};

size_t SizeOf(const Module& module) {
  size_t size = 0;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) size += op->Is(Opcode::kParameter) ? 0 : 1;
  }
  return size;
}

Candidate Finish(Module module, OpCase test) {
  RemoveDeadCode(module);
  test.hlo = Print(module);
  test.results = llvm::cantFail(Evaluate(AtSizes(module, test.sizes), test.arguments));
  return {std::move(test), SizeOf(module)};
}

Candidate EndingAt(const OpCase& test, size_t position) {
  Module module = ParseAndVerify(test.hlo);
  module.aliases.clear();
  module.entry->root = module.entry->instructions[position].get();
  return Finish(std::move(module), test);
}

Candidate StartingAt(OpCase test, size_t position, Literal value) {
  Module module = ParseAndVerify(test.hlo);
  Instruction& op = *module.entry->instructions[position];
  const auto number = static_cast<int64_t>(module.entry->parameters.size());
  op = {Opcode::kParameter, op.shape, {}, ParameterNumber{number}, {}, op.origin};
  module.entry->parameters.push_back(&op);
  test.arguments.push_back(std::move(value));
  return Finish(std::move(module), std::move(test));
}

std::vector<Candidate> SmallerThan(const OpCase& test) {
  const Module module = ParseAndVerify(test.hlo);
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < module.entry->instructions.size(); ++i) {
    const Instruction& op = *module.entry->instructions[i];
    // No parameter can stand for the start of an asynchronous op.
    if (op.operands.empty() || !op.shape.is_array() || op.Is(Opcode::kAllReduceStart)) continue;
    candidates.push_back(EndingAt(test, i));
    candidates.push_back(StartingAt(test, i, candidates.back().test.results[0]));
  }
  llvm::erase_if(candidates, [&](const Candidate& each) { return each.size >= SizeOf(module); });
  llvm::stable_sort(candidates,
                    [](const Candidate& a, const Candidate& b) { return a.size < b.size; });
  return candidates;
}

}  // namespace

OpCase Shrink(OpCase failing, FailureTest fails) {
  const std::string name = failing.name;
  while (true) {
    std::vector<OpCase> cases;
    for (Candidate& candidate : SmallerThan(failing)) {
      candidate.test.name = name + "Cut" + std::to_string(cases.size());
      cases.push_back(std::move(candidate.test));
    }
    if (cases.empty()) return failing;
    const std::vector<bool> verdicts = fails(cases);
    const auto smallest = llvm::find(verdicts, true);
    if (smallest == verdicts.end()) return failing;
    failing = std::move(cases[smallest - verdicts.begin()]);
  }
}

}  // namespace hlo2cpp
