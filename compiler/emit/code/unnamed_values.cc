#include "compiler/emit/code/unnamed_values.h"

namespace hlo2cpp {

void UnnamedValues::Visit(const ir::Block& block) {
  for (const auto& op : block) {
    for (const ir::Op* operand : op->operands) Use(*operand);
    stretch_of_[op.get()] = stretch_;
    if (op->type == ElementType::kToken) ++stretch_;
    if (op->Is<ir::Assign>()) last_assigned_[op->operands[0]] = stretch_;
    for (const ir::Block& inner : op->blocks) {
      // From its second trip on, all of a loop comes after its assignments.
      Walk(inner, [&](const ir::Op& each) {
        if (each.Is<ir::Assign>()) last_assigned_[each.operands[0]] = stretch_;
      });
      Visit(inner);
      ++stretch_;
    }
  }
}

void UnnamedValues::Use(const ir::Op& value) {
  if (++uses_[&value] == 1 && stretch_of_[&value] == stretch_) {
    nested_.insert(&value);
  } else {
    nested_.erase(&value);
  }
  if (value.Is<ir::Read>() && last_assigned_[value.operands[0]] > stretch_of_[&value])
    stale_reads_.insert(&value);
}

}  // namespace hlo2cpp
