#include "compiler/passes/rewriting/rewrite.h"

#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

bool Rewrite(Computation& computation, Rule rule) {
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
    } else {
      computation.instructions.push_back(std::move(instruction));
    }
  }
  update(computation.root);
  return !replacements.empty();
}

bool Rewrite(Module& module, Rule rule) {
  std::vector<Computation*> computations;  // The rule may add more.
  for (const auto& computation : module.computations) computations.push_back(computation.get());
  bool changed = false;
  for (Computation* computation : computations) changed |= Rewrite(*computation, rule);
  return changed;
}

}  // namespace hlo2cpp
