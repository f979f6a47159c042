// Gives independent reductions of one length a single loop, so that they share their loads and
// their additions overlap.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_FUSE_REDUCTIONS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_FUSE_REDUCTIONS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void FuseReductions(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_FUSE_REDUCTIONS_H_
