#include "compiler/stablehlo/convert/unused_ops.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

bool MustStay(const Instruction& op) {
  const auto* call = op.GetIf<CustomCall>();
  return op.Is(Opcode::kParameter) || op.GetIf<ElidedConstant>() != nullptr ||
         !op.callees.empty() || (call != nullptr && call->has_side_effect);
}

}  // namespace

void RemoveUnusedOps(Module& module) {
  for (const auto& computation : module.computations) {
    llvm::DenseSet<const Instruction*> needed = {computation->root};
    for (const auto& op : llvm::reverse(computation->instructions)) {
      if (MustStay(*op)) needed.insert(op.get());
      if (needed.contains(op.get())) needed.insert(op->operands.begin(), op->operands.end());
    }
    llvm::erase_if(computation->instructions,
                   [&](const auto& op) { return !needed.contains(op.get()); });
  }
}

}  // namespace hlo2cpp::stablehlo
