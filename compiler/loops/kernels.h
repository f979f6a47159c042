// Finished kernels: lowered as lower.h says, then taken through the loop transforms.
#ifndef HLO2CPP_COMPILER_LOOPS_KERNELS_H_
#define HLO2CPP_COMPILER_LOOPS_KERNELS_H_

#include "compiler/loops/ir.h"
#include "compiler/schedule/program.h"

namespace hlo2cpp {

// A kernel that is not one of several tiles is shared among tasks, if its work is worth it.
Kernel BuildKernel(const Program& program, const Step& step, int64_t tile_count);
Kernel BuildEpilogue(const Program& program, const Step& product);
Kernel BuildComparator(const Program& program, const Step& sort);

// How many tasks a step's work is worth.
int64_t TaskCount(const Step& step);

// Whether a kernel should be inlined into its caller, so that small arrays stay in registers.
bool ShouldInline(const Kernel& kernel, bool is_in_loop);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_KERNELS_H_
