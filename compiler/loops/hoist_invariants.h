// Moves values out of the loops that they do not depend on.
#ifndef HLO2CPP_COMPILER_LOOPS_HOIST_INVARIANTS_H_
#define HLO2CPP_COMPILER_LOOPS_HOIST_INVARIANTS_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Every load is within bounds whatever the conditions on using it, so loads move too, unless the
// kernel writes their array.
void HoistInvariants(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_HOIST_INVARIANTS_H_
