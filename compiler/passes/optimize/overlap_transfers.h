// Puts the transfers of each computation in rounds. A round starts those whose operands need no
// later one, does all the other work that it can, and then waits for them. Its small transfers on
// one route become one message.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_OVERLAP_TRANSFERS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_OVERLAP_TRANSFERS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Replaces every transfer by a start and a finish (routines/transfers.h). It must follow the passes
// that join computations, such as unrolling. Returns whether anything changed.
bool OverlapTransfers(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_OVERLAP_TRANSFERS_H_
