// Moves values out of the loops that they do not depend on.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_HOIST_INVARIANTS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_HOIST_INVARIANTS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Every load is within bounds whatever the conditions on using it, so loads move too, unless the
// kernel writes their array.
void HoistInvariants(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_HOIST_INVARIANTS_H_
