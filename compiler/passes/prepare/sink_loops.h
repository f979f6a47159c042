// Moves a `while` inside the loop over its elements, if no element depends on another. Its state
// then stays in registers, and a vector of elements leaves the loop once all of them have settled.
// The result is a map-while. What is left of the loop computes its scalars, if anything needs
// those.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_SINK_LOOPS_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_SINK_LOOPS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Leaves dead code and dead state.
bool SinkLoops(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_SINK_LOOPS_H_
