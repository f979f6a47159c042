// Shares a kernel's outermost loops among tasks.
#ifndef HLO2CPP_COMPILER_LOOPS_PARALLELIZE_H_
#define HLO2CPP_COMPILER_LOOPS_PARALLELIZE_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Makes up to `task_count` tasks, if the loops are parallel, and adds the index parameters
// `first_task` and `end_task`. Loops are cut only between iterations that they already had, so
// the results do not depend on how the tasks are run.
void Parallelize(Kernel& kernel, int64_t task_count);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_PARALLELIZE_H_
