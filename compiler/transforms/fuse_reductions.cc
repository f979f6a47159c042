#include "compiler/transforms/fuse_reductions.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/clone.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

bool IsReduction(const Op& op) {
  return op.Is<For>() && op.Get<For>().order == For::Order::kReduction;
}

// The ops after a loop that must stay after it.
class Dependents {
 public:
  explicit Dependents(const Op& loop) { Add(loop); }

  bool Contains(const Op* op) const { return ops_.contains(op); }

  // Returns whether `op` is one.
  bool Visit(const Op& op) {
    if (!op.Is<Store>() && !Depends(op)) return false;
    Add(op);
    return true;
  }

 private:
  bool Depends(const Op& op) const {
    bool depends = false;
    Walk(op, [&](const Op& each) {
      depends |=
          written_.contains(each.buffer()) ||
          llvm::any_of(each.operands, [&](const Op* operand) { return ops_.contains(operand); });
      ForEachVariable(each, [&](VariableId id) { depends |= llvm::is_contained(variables_, id); });
    });
    return depends;
  }

  void Add(const Op& op) {
    Walk(op, [&](const Op& each) {
      ops_.insert(&each);
      if (each.Is<Assign>()) ops_.insert(each.operands[0]);
      if (each.Is<Bind>()) variables_.push_back(each.Get<Bind>().variable.id);
      if (each.Is<Store>()) written_.insert(each.buffer());
    });
  }

  llvm::DenseSet<const Op*> ops_;
  llvm::DenseSet<const Buffer*> written_;
  llvm::SmallVector<VariableId> variables_;
};

// Fuses the next suitable loop into block[first], and returns where the fused loop now is.
std::optional<size_t> FuseWithNext(Function& kernel, Block& block, size_t first) {
  Op& loop = *block[first];
  Dependents dependents(loop);
  for (size_t second = first + 1; second < block.size(); ++second) {
    const Op& other = *block[second];
    if (dependents.Visit(other) || other.blocks.empty()) continue;
    if (!IsReduction(other) || other.Get<For>().begin != loop.Get<For>().begin ||
        other.Get<For>().end != loop.Get<For>().end)
      break;
    OpBuilder builder(kernel, loop.body());
    Cloner(builder).CloneIteration(other, loop.Get<For>().index());
    const auto end = block.erase(block.begin() + static_cast<std::ptrdiff_t>(second));
    const auto moved = std::stable_partition(
        block.begin() + static_cast<std::ptrdiff_t>(first), end,
        [&](const std::unique_ptr<Op>& op) { return !dependents.Contains(op.get()); });
    return moved - block.begin();
  }
  return std::nullopt;
}

void FuseIn(Function& kernel, Block& block) {
  for (size_t i = 0; i < block.size(); ++i) {
    while (IsReduction(*block[i])) {
      const std::optional<size_t> fused = FuseWithNext(kernel, block, i);
      if (!fused) break;
      i = *fused;
    }
    for (Block& inner : block[i]->blocks) FuseIn(kernel, inner);
  }
}

}  // namespace

void FuseReductions(Function& kernel) { FuseIn(kernel, kernel.body); }

}  // namespace hlo2cpp::ir
