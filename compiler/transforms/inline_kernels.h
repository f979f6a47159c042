// Inlines kernels that have no loop, so that small arrays stay in registers.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_INLINE_KERNELS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_INLINE_KERNELS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Marks them for the C++ compiler.
void ChooseInlining(Program& program);

// Puts the ops of a marked kernel in the place of its calls, where they are easier to read: if it
// has only a few, or too many parameters. Accesses must be flat.
void ExpandSmallKernels(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_INLINE_KERNELS_H_
