#include "compiler/commands/inspect/run_cost.h"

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

llvm::Expected<std::vector<RunCost>> CostsAfter(const Library& library,
                                                llvm::function_ref<void(Module&)> change) {
  llvm::Expected<Library> changed = library.Recompile(change);
  if (!changed) return changed.takeError();
  const ir::Program program = changed->BuildProgram();
  std::vector<RunCost> costs(library.functions().size());
  for (size_t i = 0; i < costs.size(); ++i) costs[i] = CostOfRun(program.KernelsOf(i));
  return costs;
}

}  // namespace hlo2cpp
