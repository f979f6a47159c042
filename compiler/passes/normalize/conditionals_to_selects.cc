#include "compiler/passes/normalize/conditionals_to_selects.h"

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

Instruction* SelectLeaves(Builder& builder, Instruction* condition, Instruction* on_true,
                          Instruction* on_false) {
  const Shape& shape = on_true->shape;
  if (shape.is_token()) return on_true;
  if (shape.is_array()) {
    return builder.Select(builder.Broadcast(condition, shape.dims()), on_true, on_false);
  }
  llvm::SmallVector<Instruction*> elements;
  for (int64_t i = 0; i < static_cast<int64_t>(shape.elements().size()); ++i) {
    Instruction* true_element = builder.TupleElement(on_true, i);
    Instruction* false_element = builder.TupleElement(on_false, i);
    elements.push_back(SelectLeaves(builder, condition, true_element, false_element));
  }
  return builder.Tuple(elements);
}

Instruction* SelectAmongBranches(Builder& builder, Instruction& conditional) {
  if (!conditional.Is(Opcode::kConditional)) return nullptr;
  const auto branch = [&](size_t i) {
    const bool is_flat = conditional.GetIf<FlatOperands>() != nullptr;
    return InlineBody(builder, *conditional.callees[i],
                      is_flat ? Arguments(conditional) : Arguments(conditional).slice(i, 1));
  };
  Instruction* selector = conditional.operand(0);
  const size_t last = conditional.callees.size() - 1;
  Instruction* result = branch(last);  // Taken by any index that is out of range.
  for (size_t i = 0; i < last; ++i) {
    Instruction* taken =
        selector->type() == ElementType::kPred
            ? selector
            : builder.Compare(Direction::kEq, selector, builder.SplatBits(selector->shape, i));
    result = SelectLeaves(builder, taken, branch(i), result);
  }
  return result;
}

}  // namespace

bool ConditionalsToSelects(Module& module) {
  const auto applied = AppliedComputations(module);
  const bool changed = Rewrite(module, [&](Builder& builder, Instruction& op) {
    return applied.contains(&builder.computation()) ? SelectAmongBranches(builder, op) : nullptr;
  });
  if (changed) RemoveDeadCode(module);
  return changed;
}

}  // namespace hlo2cpp
