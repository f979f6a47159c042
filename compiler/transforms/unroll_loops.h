// Writes out the shortest innermost loops, as over the coordinates of points, so that the loop
// round them can be vectorised.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_UNROLL_LOOPS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_UNROLL_LOOPS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void UnrollShortLoops(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_UNROLL_LOOPS_H_
