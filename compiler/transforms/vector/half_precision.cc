#include "compiler/transforms/vector/half_precision.h"

#include "compiler/transforms/clean_up.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {
namespace {

bool QuietsNans(const Op& op) {
  constexpr Opcode kArithmetic[] = {Opcode::kAdd,      Opcode::kCompare,     Opcode::kDivide,
                                    Opcode::kMultiply, Opcode::kMultiplyAdd, Opcode::kSubtract};
  return op.opcode() && llvm::is_contained(kArithmetic, *op.opcode());
}

}  // namespace

void UseHalfConversions(Function& kernel) {
  llvm::DenseSet<const Op*> kept_as_they_are;
  Walk(kernel.body, [&](const Op& op) {
    if (!QuietsNans(op)) kept_as_they_are.insert(op.operands.begin(), op.operands.end());
  });
  Walk(kernel.body, [&](Op& op) {
    if (!op.lanes || op.buffer() == nullptr || op.buffer()->type != ElementType::kF16) return;
    if (auto* load = op.GetIf<Load>())
      load->may_quiet_nans = load->stride == 1 && !kept_as_they_are.contains(&op);
    if (auto* store = op.GetIf<Store>(); store != nullptr && store->stride == 1) {
      const auto* round = op.operands[0]->GetIf<Round>();
      store->rounds = round != nullptr && round->narrow == ElementType::kF16;
      if (store->rounds) op.operands[0] = op.operands[0]->operands[0];
    }
  });
  RemoveDeadOps(kernel.body);
}

}  // namespace hlo2cpp::ir
