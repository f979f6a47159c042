#include "compiler/loops/clone.h"

#include <iterator>
#include <utility>

namespace hlo2cpp {

Index Cloner::Map(const Index& index) const {
  return index.Substitute([&](VariableId id) {
    const auto found = indices_.find(id);
    return found != indices_.end() ? std::optional(found->second) : std::nullopt;
  });
}

Op* Cloner::Map(const Op* op) const {
  Op* mapped = ops_.lookup(op);
  return mapped != nullptr ? mapped : const_cast<Op*>(op);
}

void Cloner::Clone(const Op& op) {
  switch (op.kind) {
    case Op::Kind::kFor: {
      Loop loop = op.loop;
      loop.begin = Map(loop.begin);
      loop.end = Map(loop.end);
      return builder_.For(loop, [&](const Index& index) { CloneIteration(op, index); });
    }
    case Op::Kind::kIf:
      return builder_.If(Map(op.operands[0]), [&] { Clone(op.body); });
    case Op::Kind::kBind:
      return Replace(op.bound_variable(), builder_.Bind(Map(op.operands[0]), op.range, op.name));
    default: {
      Op copy = op.Header();
      for (Op*& operand : copy.operands) operand = Map(operand);
      copy.index = Map(copy.index);
      ops_[&op] = builder_.Add(std::move(copy));
    }
  }
}

void Cloner::Clone(const Block& block) {
  for (const auto& op : block) Clone(*op);
}

void Cloner::CloneIteration(const Op& loop, const Index& value) {
  Replace(loop.loop.variable, value);
  Clone(loop.body);
}

void Splice(Block& block, size_t position, Block replacement) {
  const auto place = block.erase(block.begin() + static_cast<std::ptrdiff_t>(position));
  block.insert(place, std::make_move_iterator(replacement.begin()),
               std::make_move_iterator(replacement.end()));
}

}  // namespace hlo2cpp
