#include "compiler/transforms/hoist_invariants.h"

#include <utility>

#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

// Whether it is safe to read even if the loop round it makes no trip.
bool IsSurelyInBounds(const Op& op) {
  if (op.buffer() == nullptr) return true;
  return op.access() != nullptr &&
         Bounds{0, op.buffer()->element_count() - 1}.Contains(op.index().bounds());
}

// Takes from the body of `loop` what does not depend on it, and appends that to `outside`.
void HoistFrom(Op& loop, Block& outside) {
  llvm::DenseSet<const Op*> staying;
  llvm::SmallVector<VariableId> variables = {loop.Get<For>().variable.id};
  if (loop.lanes) variables.push_back(kLaneCount);
  const bool surely_runs = loop.Get<For>().length().range().min > 0;
  for (auto& op : std::exchange(loop.body(), {})) {
    const Buffer* buffer = op->buffer();
    const bool needs_active_lanes =
        loop.lanes && (op->Is<ActiveLanes>() || (op->lanes && buffer != nullptr));
    bool moves =
        op->IsValue() && !needs_active_lanes && (surely_runs || IsSurelyInBounds(*op)) &&
        (buffer == nullptr || !buffer->may_change()) &&
        llvm::none_of(op->operands, [&](const Op* operand) { return staying.contains(operand); });
    ForEachVariable(*op, [&](VariableId id) { moves &= !llvm::is_contained(variables, id); });
    if (!moves) staying.insert(op.get());
    if (!moves && op->Is<Bind>()) variables.push_back(op->Get<Bind>().variable.id);
    (moves ? outside : loop.body()).push_back(std::move(op));
  }
}

void HoistIn(Block& block) {
  for (auto& op : std::exchange(block, {})) {
    llvm::for_each(op->blocks, HoistIn);
    if (op->Is<For>()) HoistFrom(*op, block);
    block.push_back(std::move(op));
  }
}

}  // namespace

void HoistInvariants(Function& kernel) { HoistIn(kernel.body); }

}  // namespace hlo2cpp::ir
