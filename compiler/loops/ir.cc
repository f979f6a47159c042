#include "compiler/loops/ir.h"

#include <utility>

namespace hlo2cpp {

ElementType RegisterType(ElementType type) {
  if (type == ElementType::kPred || BitWidth(type) >= 32) return RealType(type);
  return IsFloat(type) ? ElementType::kF32 : IsSigned(type) ? ElementType::kS32 : ElementType::kU32;
}

std::optional<int64_t> Loop::trips() const {
  if (!begin.is_constant() || !end.is_constant()) return std::nullopt;
  return end.constant() - begin.constant();
}

const Op* Op::AsConstant() const {
  if (Is(Kind::kSplat)) return operands[0]->AsConstant();
  return Is(Kind::kConstant) ? this : nullptr;
}

Op Op::Header() const {
  return {kind, type,  operands, lanes,  opcode, direction, narrow,
          bits, array, index,    stride, range,  name,      loop};
}

Index Kernel::AddIndexParameter(std::string name, Range range) {
  index_parameters.push_back({next_variable, std::move(name)});
  return Index::Variable(next_variable++, range);
}

void Walk(const Block& block, llvm::function_ref<void(const Op&)> visit) {
  for (const auto& op : block) {
    visit(*op);
    Walk(op->body, visit);
  }
}

int64_t CountOps(const Block& block) {
  int64_t count = 0;
  Walk(block, [&](const Op& op) { count += op.AsConstant() == nullptr ? 1 : 0; });
  return count;
}

bool HasLoop(const Block& block) {
  return llvm::any_of(block,
                      [](const auto& op) { return op->Is(Op::Kind::kFor) || HasLoop(op->body); });
}

}  // namespace hlo2cpp
