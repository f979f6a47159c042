#include "compiler/loops/hoist_invariants.h"

#include <utility>

#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

// Takes from the body of `loop` what does not depend on it, and appends that to `outside`.
void HoistFrom(const Kernel& kernel, Op& loop, Block& outside) {
  llvm::DenseSet<const Op*> staying;
  llvm::SmallVector<VariableId> variables = {loop.loop.variable};
  if (loop.lanes) variables.push_back(kLaneCount);
  for (auto& op : std::exchange(loop.body, {})) {
    const bool moves =
        op->IsValue() && !(loop.lanes && op->Is(Kind::kActive)) &&
        (op->array < 0 ||
         !(kernel.arrays[op->array].is_written || kernel.arrays[op->array].may_overlap)) &&
        llvm::none_of(op->operands, [&](const Op* operand) { return staying.contains(operand); }) &&
        llvm::none_of(variables, [&](VariableId id) { return op->index.Uses(id); }) &&
        !(loop.lanes && op->lanes && op->array >= 0);
    if (!moves) staying.insert(op.get());
    if (!moves && op->Is(Kind::kBind)) variables.push_back(op->bound_variable());
    (moves ? outside : loop.body).push_back(std::move(op));
  }
}

void HoistIn(const Kernel& kernel, Block& block) {
  for (auto& op : std::exchange(block, {})) {
    HoistIn(kernel, op->body);
    if (op->Is(Kind::kFor)) HoistFrom(kernel, *op, block);
    block.push_back(std::move(op));
  }
}

}  // namespace

void HoistInvariants(Kernel& kernel) { HoistIn(kernel, kernel.body); }

}  // namespace hlo2cpp
