// Tidies the boundaries between kernels and their callers.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_CALLS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_CALLS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Drops the indices and buffers that a kernel does not use, and puts its inputs first. Each kernel
// must still have just one call.
void RemoveUnusedParameters(Program& program);

// Marks the kernels that are to be inlined, so that small arrays stay in registers.
void ChooseInlining(Program& program);

// Keeps one of each set of equal kernels.
void ShareKernels(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_CALLS_H_
