#include "compiler/commands/run_cost.h"

#include "compiler/schedule/step_summary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

class CallCounter {
 public:
  explicit CallCounter(RunCost& cost) : cost_(cost) {}

  void CountRun(const ir::Program& program) {
    cost_.calls.resize(program.kernels.size());
    calls_[&program.run()] = 1;
    for (const auto& function : llvm::reverse(program.functions)) {
      if (!function->is_kernel() && calls_.count(function.get()) != 0)
        Count(function->body, calls_[function.get()]);
    }
  }

 private:
  // A kernel that runs in tiles or in tasks counts as one call.
  void Count(const ir::Block& block, double times) {
    for (const auto& op : block) {
      if (op->record != nullptr) cost_.calls[op->record->number] = times;
      if (const auto* call = op->GetIf<ir::Call>()) calls_[call->callee] += times;
      if (const auto* loop = op->GetIf<ir::While>()) {
        const auto trips = static_cast<double>(loop->trips.value_or(1));
        Count(op->blocks[0], times * (trips + 1));
        Count(op->blocks[1], times * trips);
        cost_.is_exact &= loop->trips.has_value();
      } else {
        for (const ir::Block& inner : op->blocks) Count(inner, times);
        cost_.is_exact &= !op->Is<ir::If>();
      }
    }
  }

  RunCost& cost_;
  llvm::DenseMap<const ir::Function*, double> calls_;
};

}  // namespace

RunCost CostOfRun(const ir::Program& program) {
  RunCost cost;
  CallCounter(cost).CountRun(program);
  llvm::DenseSet<const Instruction*> counted;  // Several kernels may compute one op.
  for (const auto [kernel, calls] : llvm::zip(program.kernels, cost.calls)) {
    cost.flops += calls * kernel.flops;
    cost.bytes += calls * kernel.bytes;
    if (kernel.ops.size() <= 1) {
      cost.unfused_bytes += calls * kernel.bytes;
      continue;
    }
    for (const Instruction* op : kernel.ops) {
      if (counted.insert(op).second && !op->Is(Opcode::kUnpack))
        cost.unfused_bytes += calls * UnfusedBytes(*op);
    }
  }
  return cost;
}

}  // namespace hlo2cpp
