// Gives an offset to each buffer in the arena or in a worker's scratch. Buffers share memory unless
// they are live at once.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_MEMORY_PLAN_MEMORY_H_
#define HLO2CPP_COMPILER_TRANSFORMS_MEMORY_PLAN_MEMORY_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void PlanMemory(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_MEMORY_PLAN_MEMORY_H_
