// Moves constants, sizes, iotas and broadcasts that a loop or conditional only reads into its
// computations, where they fold or fuse instead of being stored. Also merges arguments that are the
// same value. Takes the flat form, and leaves the old arguments for RemoveDeadState.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_SINK_ARGUMENTS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_SINK_ARGUMENTS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool SinkArguments(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_SINK_ARGUMENTS_H_
