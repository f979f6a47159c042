#include "compiler/passes/rewriting/rewrite.h"

#include <memory>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

using Owned = std::vector<std::unique_ptr<Instruction>>;

void RewriteOne(Computation& computation, Rule rule, Owned& replaced) {
  auto originals = std::exchange(computation.instructions, {});
  llvm::DenseMap<const Instruction*, Instruction*> replacements;
  const auto update = [&](Instruction*& use) {
    if (Instruction* replacement = replacements.lookup(use)) use = replacement;
  };
  Builder builder(computation);
  for (auto& instruction : originals) {
    const bool reads_replaced_tuple = instruction->Is(Opcode::kGetTupleElement) &&
                                      replacements.count(instruction->operand(0)) != 0;
    llvm::for_each(instruction->operands, update);
    builder.set_origin(instruction->origin);
    Instruction* replacement =
        reads_replaced_tuple && instruction->operand(0)->Is(Opcode::kTuple)
            ? instruction->operand(0)->operand(instruction->Get<TupleIndex>().index)
            : rule(builder, *instruction);
    if (replacement != nullptr) {
      replacements[instruction.get()] = replacement;
      replaced.push_back(std::move(instruction));
    } else {
      computation.instructions.push_back(std::move(instruction));
    }
  }
  update(computation.root);
}

}  // namespace

bool Rewrite(Computation& computation, Rule rule) {
  Owned replaced;
  RewriteOne(computation, rule, replaced);
  return !replaced.empty();
}

bool Rewrite(Module& module, Rule rule) {
  Owned replaced;
  for (Computation* computation : ListComputations(module))
    RewriteOne(*computation, rule, replaced);
  return !replaced.empty();
}

std::vector<Computation*> ListComputations(const Module& module) {
  std::vector<Computation*> computations;
  for (const auto& computation : module.computations) computations.push_back(computation.get());
  return computations;
}

}  // namespace hlo2cpp
