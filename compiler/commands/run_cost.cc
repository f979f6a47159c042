#include "compiler/commands/run_cost.h"

#include "compiler/schedule/step_summary.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

RunCost CostOfRun(const std::deque<ir::KernelRecord>& kernels) {
  RunCost cost;
  llvm::DenseSet<const Instruction*> counted;  // Several kernels may compute one op.
  for (const ir::KernelRecord& kernel : kernels) {
    cost.flops += kernel.calls * kernel.flops;
    cost.bytes += kernel.calls * kernel.bytes;
    cost.cycles += kernel.calls * kernel.cycles;
    if (kernel.ops.size() <= 1) {
      cost.unfused_bytes += kernel.calls * kernel.bytes;
      continue;
    }
    for (const Instruction* op : kernel.ops) {
      if (counted.insert(op).second && !op->Is(Opcode::kUnpack))
        cost.unfused_bytes += kernel.calls * UnfusedBytes(*op);
    }
  }
  return cost;
}

}  // namespace hlo2cpp
