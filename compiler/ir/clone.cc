#include "compiler/ir/clone.h"

#include <utility>

namespace hlo2cpp::ir {

Index Mapping::Map(const Index& index) const {
  return index.Substitute([&](VariableId id) {
    const auto found = indices_.find(id);
    return found != indices_.end() ? std::optional(found->second) : std::nullopt;
  });
}

Op* Mapping::Map(const Op* op) const {
  Op* mapped = ops_.lookup(op);
  return mapped != nullptr ? mapped : const_cast<Op*>(op);
}

Op Mapping::MapHeader(const Op& op) const {
  Op copy = op.Header();
  for (Op*& operand : copy.operands) operand = Map(operand);
  RewriteFields<Index>(copy, [&](Index& index) { index = Map(index); });
  return copy;
}

void Mapping::CloneLeaf(OpBuilder& builder, const Op& op) {
  if (const auto* bind = op.GetIf<Bind>()) {
    Set(bind->variable.id, builder.Bind(Map(op.operands[0]), bind->range, op.name));
  } else {
    Set(&op, builder.Add(MapHeader(op)));
  }
}

void Cloner::Clone(const Block& block) {
  for (const auto& op : block) {
    if (op->Is<For>()) {
      builder_.For(MapHeader(*op).Get<For>(),
                   [&](const Index& index) { CloneIteration(*op, index); });
    } else if (op->Is<While>()) {
      builder_.AddBlock(builder_.Add(op->Header()), [&] { Clone(op->body()); });
    } else if (op->Is<If>() && op->blocks.size() == 1) {
      builder_.If(Map(op->operands[0]), [&] { Clone(op->body()); });
    } else {
      assert(op->blocks.empty() && "kernels have no other control flow");
      CloneLeaf(builder_, *op);
    }
  }
}

void Cloner::CloneIteration(const Op& loop, const Index& value) {
  Set(loop.Get<For>().variable.id, value);
  Clone(loop.body());
}

}  // namespace hlo2cpp::ir
