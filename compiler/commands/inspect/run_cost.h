// Counts the work of one run, without running it.
#ifndef HLO2CPP_COMPILER_COMMANDS_INSPECT_RUN_COST_H_
#define HLO2CPP_COMPILER_COMMANDS_INSPECT_RUN_COST_H_

#include <deque>
#include <vector>

#include "compiler/driver/library.h"
#include "compiler/ir/kernel_record.h"

namespace hlo2cpp {

struct RunCost {
  double flops = 0;
  double bytes = 0;
  double unfused_bytes = 0;  // If each op were a kernel by itself.
  double cycles = 0;         // As the cost model expects.
};

RunCost CostOfRun(const std::deque<ir::KernelRecord>& kernels);

// Of each function, had `change` been made to its module before it was optimised.
llvm::Expected<std::vector<RunCost>> CostsAfter(const Library& library,
                                                llvm::function_ref<void(Module&)> change);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_INSPECT_RUN_COST_H_
