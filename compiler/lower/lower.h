// From scheduled modules to one program in the IR, whose kernels are plain scalar loops.
#ifndef HLO2CPP_COMPILER_LOWER_LOWER_H_
#define HLO2CPP_COMPILER_LOWER_LOWER_H_

#include <optional>

#include "compiler/ir/program.h"
#include "compiler/schedule/schedule.h"

namespace hlo2cpp {

struct ScheduledModule {
  const Module& module;
  const Schedule& schedule;
};

// `run` becomes Run. If there is `constant_work` from SplitOffConstantWork, that becomes Prepare.
ir::Program Lower(ScheduledModule run, std::optional<ScheduledModule> constant_work,
                  const Machine& machine);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_LOWER_H_
