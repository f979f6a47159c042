#include "compiler/passes/optimize/simplify.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "compiler/passes/optimize/simplify/rules.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"

namespace hlo2cpp {
namespace {

// These keep the pass linear. The first is for an instruction and all that it turns into.
constexpr int kRewritesPerInstruction = 512;
constexpr int64_t kElementsFoldedPerPass = int64_t{1} << 22;

class Simplifier {
 public:
  Simplifier(Computation& computation, Arithmetic arithmetic, int64_t& folding_budget)
      : computation_(computation), arithmetic_(arithmetic), folding_budget_(folding_budget) {}

  bool Run() {
    for (auto& instruction : std::exchange(computation_.instructions, {})) {
      Place(std::move(instruction));
    }
    Update(computation_.root);
    return !replaced_.empty();
  }

 private:
  void Update(Instruction*& use) const {
    while (Instruction* replacement = replacements_.lookup(use)) use = replacement;
  }

  // Appends the simplest form of `original` to the computation.
  void Place(std::unique_ptr<Instruction> original) {
    pending_.push_back(std::move(original));
    int rewrites = 0;
    while (!pending_.empty()) {
      std::unique_ptr<Instruction> instruction = std::move(pending_.back());
      pending_.pop_back();
      for (Instruction*& operand : instruction->operands) Update(operand);
      Computation built;
      Builder builder(built, instruction->origin);
      // Elements are always taken out of the tuples that rules build, or the form would not be
      // flat.
      const bool may_rewrite =
          rewrites < kRewritesPerInstruction || instruction->Is(Opcode::kGetTupleElement);
      Instruction* simpler = may_rewrite ? ApplyRules(builder, *instruction) : nullptr;
      if (simpler == nullptr) {
        computation_.instructions.push_back(std::move(instruction));
        continue;
      }
      ++rewrites;
      replacements_[instruction.get()] = simpler;
      replaced_.push_back(std::move(instruction));
      std::move(built.instructions.rbegin(), built.instructions.rend(),
                std::back_inserter(pending_));
    }
  }

  Instruction* ApplyRules(Builder& builder, Instruction& instruction) {
    Instruction* simpler =
        FirstThatFits({SimplifyControlFlow, SimplifySizes, SimplifyConversion, SimplifyArithmetic,
                       SimplifyFloorDivision, ComputeBeforeReshaping, SimplifyReshaping,
                       SimplifySlicing, SimplifyIndexing},
                      builder, instruction);
    if (simpler == nullptr && arithmetic_ == Arithmetic::kFast) {
      simpler = SimplifyFastMath(builder, instruction);
    }
    return simpler != nullptr ? simpler : FoldConstants(builder, instruction, folding_budget_);
  }

  Computation& computation_;
  Arithmetic arithmetic_;
  int64_t& folding_budget_;
  std::vector<std::unique_ptr<Instruction>> pending_;  // The next one is last.
  ValueMap replacements_;
  std::vector<std::unique_ptr<Instruction>> replaced_;  // Keeps the keys of replacements_ unique.
};

}  // namespace

bool Simplify(Module& module) {
  int64_t folding_budget = kElementsFoldedPerPass;
  bool changed = false;
  for (const auto& computation : module.computations) {
    changed |= Simplifier(*computation, module.arithmetic, folding_budget).Run();
  }
  return RemoveDeadCode(module) || changed;
}

}  // namespace hlo2cpp
