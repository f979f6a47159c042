#include "compiler/transforms/clean_up.h"

#include <utility>

#include "compiler/ir/clone.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

class Liveness {
 public:
  explicit Liveness(const Block& block) {
    Walk(block, [&](const Op& op) {
      if (op.Is<Variable>()) inner_variables_.insert(&op);
    });
    // A variable may be read before it is assigned, in the next iteration.
    for (size_t before = -1; before != live_.size();) {
      before = live_.size();
      Mark(block);
    }
  }

  void Sweep(Block& block) const {
    llvm::erase_if(block, [&](const auto& op) { return !live_.contains(op.get()); });
    for (const auto& op : block) {
      for (Block& inner : op->blocks) Sweep(inner);
    }
  }

 private:
  bool Mark(const Block& block) {
    bool any = false;
    for (const auto& op : llvm::reverse(block)) {
      bool holds_live_op = false;
      for (const Block& inner : op->blocks) holds_live_op |= Mark(inner);
      if (!holds_live_op && !IsNeeded(*op)) continue;
      any = true;
      live_.insert(op.get());
      live_.insert(op->operands.begin(), op->operands.end());
      ForEachVariable(*op, [&](VariableId id) { variables_.insert(id); });
    }
    return any;
  }

  bool IsNeeded(const Op& op) const {
    if (op.Is<Assign>())
      return live_.contains(op.operands[0]) || !inner_variables_.contains(op.operands[0]);
    if (const auto* bind = op.GetIf<Bind>()) return variables_.contains(bind->variable.id);
    const bool has_effect = op.type == ElementType::kToken && op.blocks.empty();
    return has_effect || live_.contains(&op);
  }

  llvm::DenseSet<const Op*> live_;
  llvm::DenseSet<const Op*> inner_variables_;
  llvm::DenseSet<VariableId> variables_;
};

}  // namespace

void RemoveDeadOps(Block& block) { Liveness(block).Sweep(block); }

void Simplify(Function& kernel) {
  const Block old = std::exchange(kernel.body, {});
  OpBuilder builder(kernel, kernel.body);
  Cloner(builder).Clone(old);
  RemoveDeadOps(kernel.body);
}

}  // namespace hlo2cpp::ir
