#include "compiler/passes/optimize/merge_concatenates.h"

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// Users come first, so that each piece of a long chain is moved only once.
bool MergeIn(Computation& computation, const UseCounts& uses) {
  llvm::DenseSet<const Instruction*> spliced;
  for (const auto& whole : llvm::reverse(computation.instructions)) {
    if (!whole->Is(Opcode::kConcatenate) || spliced.contains(whole.get())) continue;
    llvm::SmallVector<Instruction*> pending(llvm::reverse(whole->operands));
    whole->operands.clear();
    while (!pending.empty()) {
      Instruction* piece = pending.pop_back_val();
      if (piece->Is(Opcode::kConcatenate) && piece->dimensions() == whole->dimensions() &&
          uses.lookup(piece) == 1) {
        spliced.insert(piece);
        llvm::append_range(pending, llvm::reverse(piece->operands));
      } else {
        whole->operands.push_back(piece);
      }
    }
  }
  return !spliced.empty();
}

}  // namespace

bool MergeConcatenates(Module& module) {
  const UseCounts uses = CountUses(module);
  bool changed = false;
  for (const auto& computation : module.computations) changed |= MergeIn(*computation, uses);
  if (changed) RemoveDeadCode(module);
  return changed;
}

}  // namespace hlo2cpp
