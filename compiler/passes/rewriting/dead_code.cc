#include "compiler/passes/rewriting/dead_code.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// Refills `list`, from `first` on, with what a depth-first walk from `roots` finds there. A node is
// placed after its inputs, which `push_inputs` puts on the stack last to first.
template <typename Node, typename PushInputs>
void PlaceInputsFirst(std::vector<std::unique_ptr<Node>>& list, size_t first,
                      llvm::ArrayRef<const Node*> roots, PushInputs push_inputs) {
  llvm::DenseMap<const Node*, std::unique_ptr<Node>> unplaced;
  for (auto& node : llvm::drop_begin(list, first)) {
    const Node* key = node.get();
    unplaced[key] = std::move(node);
  }
  list.resize(first);
  llvm::DenseSet<const Node*> opened;
  for (std::vector<const Node*> stack(roots.rbegin(), roots.rend()); !stack.empty();) {
    const Node* top = stack.back();
    auto& owner = unplaced[top];
    if (owner != nullptr && opened.insert(top).second) {
      push_inputs(*top, stack);
      continue;
    }
    stack.pop_back();
    if (owner != nullptr) list.push_back(std::move(owner));
  }
}

}  // namespace

bool RemoveDeadInstructions(Computation& computation,
                            llvm::function_ref<bool(const Instruction&)> must_stay) {
  llvm::DenseSet<const Instruction*> live(computation.parameters.begin(),
                                          computation.parameters.end());
  live.insert(computation.root);
  for (const auto& instruction : llvm::reverse(computation.instructions)) {
    if (must_stay && must_stay(*instruction)) live.insert(instruction.get());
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

void OrderByUse(Computation& computation, llvm::ArrayRef<const Instruction*> roots, size_t first) {
  PlaceInputsFirst(computation.instructions, first, roots, [](const Instruction& op, auto& stack) {
    llvm::append_range(stack, llvm::reverse(op.operands));
  });
}

bool RemoveUnusedComputations(Module& module) {
  const size_t before = module.computations.size();
  PlaceInputsFirst<Computation>(module.computations, 0, {module.entry},
                                [](const Computation& caller, auto& stack) {
                                  for (const auto& op : llvm::reverse(caller.instructions))
                                    llvm::append_range(stack, llvm::reverse(op->callees));
                                });
  return module.computations.size() != before;
}

}  // namespace hlo2cpp
