#include "compiler/commands/run_cost.h"

#include <optional>

#include "compiler/passes/analysis/counted_loop.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

using Executions = llvm::DenseMap<const Computation*, double>;

Executions CountExecutions(const Module& module, bool& is_exact) {
  Executions executions = {{module.entry, 1}};
  for (const auto& computation : llvm::reverse(module.computations)) {
    const double count = executions.lookup(computation.get());
    for (const auto& op : computation->instructions) {
      if (op->Is(Opcode::kWhile)) {
        const std::optional<CountedLoop> loop = AsCountedLoop(*op);
        const double trips = loop ? static_cast<double>(loop->trip_count) : 1;
        executions[op->callees[0]] += count * (trips + 1);
        executions[op->callees[1]] += count * trips;
        is_exact &= loop.has_value();
      } else {
        for (const Computation* callee : op->callees) executions[callee] += count;
        is_exact &= !op->Is(Opcode::kConditional);
      }
    }
  }
  return executions;
}

double BytesAlone(const Instruction& op) {
  Step step;
  step.ops = {&op};
  for (int result = 0; result < ResultCount(op); ++result) step.writes.push_back({&op, result});
  llvm::ArrayRef<Instruction*> operands = op.operands;
  if (op.Is(Opcode::kDynamicUpdateSlice)) {
    step.ties.push_back({ValueOf(operands.front()), {&op}});
    operands = operands.drop_front();
  }
  for (const Instruction* operand : operands) step.reads.push_back({ValueOf(operand), {}});
  return Summarize(step).bytes;
}

}  // namespace

RunCost CostOfRun(const Module& module, llvm::ArrayRef<KernelRecord> kernels) {
  RunCost cost;
  const Executions executions = CountExecutions(module, cost.is_exact);
  llvm::DenseSet<const Instruction*> counted;  // Several kernels may compute one op.
  for (const KernelRecord& kernel : kernels) {
    const StepSummary& summary = kernel.summary;
    const double calls = cost.calls.emplace_back(executions.lookup(kernel.computation));
    cost.flops += calls * summary.flops;
    cost.bytes += calls * summary.bytes;
    if (summary.ops.size() <= 1) {
      cost.unfused_bytes += calls * summary.bytes;
      continue;
    }
    for (const Instruction* op : summary.ops) {
      if (counted.insert(op).second) cost.unfused_bytes += calls * BytesAlone(*op);
    }
  }
  return cost;
}

}  // namespace hlo2cpp
