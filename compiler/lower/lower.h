// From scheduled modules to one program in the IR, whose kernels are plain scalar loops.
#ifndef HLO2CPP_COMPILER_LOWER_LOWER_H_
#define HLO2CPP_COMPILER_LOWER_LOWER_H_

#include <optional>

#include "compiler/ir/program.h"
#include "compiler/schedule/schedule.h"

namespace hlo2cpp {

struct ScheduledFunction {
  LibraryFunction function;
  Schedule schedule;
};

// Each of `runs` becomes a Run. Any `constant_work` from SplitOffConstantWork becomes Prepare.
ir::Program Lower(llvm::ArrayRef<ScheduledFunction> runs,
                  const std::optional<ScheduledFunction>& constant_work, const Machine& machine);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_LOWER_H_
