// Writes out the shortest innermost loops, as over the coordinates of points, so that the loop
// round them can be vectorised.
#ifndef HLO2CPP_COMPILER_LOOPS_UNROLL_LOOPS_H_
#define HLO2CPP_COMPILER_LOOPS_UNROLL_LOOPS_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

void UnrollShortLoops(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_UNROLL_LOOPS_H_
