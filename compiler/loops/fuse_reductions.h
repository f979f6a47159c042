// Gives independent reductions of one length a single loop, so that they share their loads and
// their additions overlap.
#ifndef HLO2CPP_COMPILER_LOOPS_FUSE_REDUCTIONS_H_
#define HLO2CPP_COMPILER_LOOPS_FUSE_REDUCTIONS_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

void FuseReductions(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_FUSE_REDUCTIONS_H_
