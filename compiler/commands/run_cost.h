// Counts the work of one run, without running it.
#ifndef HLO2CPP_COMPILER_COMMANDS_RUN_COST_H_
#define HLO2CPP_COMPILER_COMMANDS_RUN_COST_H_

#include <vector>

#include "compiler/ir/program.h"

namespace hlo2cpp {

struct RunCost {
  std::vector<double> calls;  // Of each kernel.
  double flops = 0;
  double bytes = 0;
  double unfused_bytes = 0;  // If each op were a kernel by itself.
  // If not, it has counted one trip of each loop whose trips are unknown, and every branch.
  bool is_exact = true;
};

RunCost CostOfRun(const ir::Program& program);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_RUN_COST_H_
