// Shares the outermost loops of kernels among tasks.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_PARALLELIZE_H_
#define HLO2CPP_COMPILER_TRANSFORMS_PARALLELIZE_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Where a kernel wants several tasks and its loops are parallel, gives it a range of tasks as its
// last two indices, and puts its call in a ParallelFor. Loops are cut only between iterations that
// they already had, so the results do not depend on how the tasks are run. Each kernel must still
// have just one call.
void Parallelize(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_PARALLELIZE_H_
