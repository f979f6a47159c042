// Keeps one of each set of kernels that are equal, or that differ only in where they start within
// their arrays, as those do that read each layer's part of a cache. Likewise for routines.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_SHARE_KERNELS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_SHARE_KERNELS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Accesses must be flat.
void ShareKernels(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_SHARE_KERNELS_H_
