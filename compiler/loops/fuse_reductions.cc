#include "compiler/loops/fuse_reductions.h"

#include <algorithm>
#include <utility>

#include "compiler/loops/clone.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

bool IsReduction(const Op& op) {
  return op.Is(Kind::kFor) && op.loop.order == Loop::Order::kReduction;
}

// The ops after a loop that must stay after it.
class Dependents {
 public:
  explicit Dependents(const Op& loop) { Add(loop); }

  bool Contains(const Op* op) const { return ops_.contains(op); }

  // Returns whether `op` is one.
  bool Visit(const Op& op) {
    if (!op.Is(Kind::kStore) && !Depends(op)) return false;
    Add(op);
    return true;
  }

 private:
  bool Depends(const Op& op) const {
    return (op.array >= 0 && written_.contains(op.array)) ||
           llvm::any_of(op.operands, [&](const Op* operand) { return ops_.contains(operand); }) ||
           llvm::any_of(variables_, [&](VariableId id) { return op.index.Uses(id); }) ||
           llvm::any_of(op.body, [&](const auto& inner) { return Depends(*inner); });
  }

  void Add(const Op& op) {
    ops_.insert(op.Is(Kind::kAssign) ? op.operands[0] : &op);
    if (op.Is(Kind::kAssign)) ops_.insert(&op);
    if (op.Is(Kind::kBind)) variables_.push_back(op.bound_variable());
    if (op.Is(Kind::kStore)) written_.insert(op.array);
    for (const auto& inner : op.body) Add(*inner);
  }

  llvm::DenseSet<const Op*> ops_;
  llvm::DenseSet<int> written_;
  llvm::SmallVector<VariableId> variables_;
};

// Fuses the next suitable loop into block[first], and returns where the fused loop now is.
std::optional<size_t> FuseWithNext(Kernel& kernel, Block& block, size_t first) {
  Op& loop = *block[first];
  Dependents dependents(loop);
  for (size_t second = first + 1; second < block.size(); ++second) {
    const Op& other = *block[second];
    if (dependents.Visit(other) || !other.HasBody()) continue;
    if (!IsReduction(other) || other.loop.begin != loop.loop.begin ||
        other.loop.end != loop.loop.end)
      break;
    OpBuilder builder(kernel, loop.body);
    Cloner(builder).CloneIteration(other, loop.loop.index());
    const auto end = block.erase(block.begin() + static_cast<std::ptrdiff_t>(second));
    const auto moved =
        std::stable_partition(block.begin() + static_cast<std::ptrdiff_t>(first), end,
                              [&](const auto& op) { return !dependents.Contains(op.get()); });
    return moved - block.begin();
  }
  return std::nullopt;
}

void FuseIn(Kernel& kernel, Block& block) {
  for (size_t i = 0; i < block.size(); ++i) {
    while (IsReduction(*block[i])) {
      const std::optional<size_t> fused = FuseWithNext(kernel, block, i);
      if (!fused) break;
      i = *fused;
    }
    FuseIn(kernel, block[i]->body);
  }
}

}  // namespace

void FuseReductions(Kernel& kernel) { FuseIn(kernel, kernel.body); }

}  // namespace hlo2cpp
