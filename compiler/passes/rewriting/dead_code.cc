#include "compiler/passes/rewriting/dead_code.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

bool RemoveDeadInstructions(Computation& computation) {
  llvm::DenseSet<const Instruction*> live(computation.parameters.begin(),
                                          computation.parameters.end());
  live.insert(computation.root);
  for (const auto& instruction : llvm::reverse(computation.instructions)) {
    if (live.contains(instruction.get())) {
      live.insert(instruction->operands.begin(), instruction->operands.end());
    }
  }
  if (live.size() == computation.instructions.size()) return false;
  llvm::erase_if(computation.instructions,
                 [&](const auto& instruction) { return !live.contains(instruction.get()); });
  return true;
}

bool RemoveDeadCode(Module& module) {
  bool changed = false;
  for (const auto& computation : module.computations) {
    changed |= RemoveDeadInstructions(*computation);
  }
  return RemoveUnusedComputations(module) || changed;
}

bool RemoveUnusedComputations(Module& module) {
  llvm::DenseMap<const Computation*, std::unique_ptr<Computation>> unplaced;
  for (auto& computation : std::exchange(module.computations, {})) {
    const Computation* key = computation.get();
    unplaced[key] = std::move(computation);
  }
  // Depth first: a computation is placed when it comes to the top for the second time.
  llvm::DenseSet<const Computation*> opened;
  std::vector<const Computation*> stack = {module.entry};
  while (!stack.empty()) {
    const Computation* top = stack.back();
    if (opened.insert(top).second) {
      for (const auto& instruction : llvm::reverse(top->instructions)) {
        llvm::append_range(stack, llvm::reverse(instruction->callees));
      }
      continue;
    }
    stack.pop_back();
    if (auto& owner = unplaced[top]) module.computations.push_back(std::move(owner));
  }
  return module.computations.size() != unplaced.size();
}

}  // namespace hlo2cpp
