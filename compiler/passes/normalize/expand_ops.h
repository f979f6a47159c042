// Rewrites the ops that have a cheap definition in other ops, so that the back end never sees them.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_OPS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_OPS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Expands batch-norm, clamp, collectives, copies, the custom calls that are not routines, domain,
// get-dimension-size, map, rng, select-and-scatter, scalar predicates of select, static sizes, and
// total-order compare. Routines get the element types that the runtime has. Runs on a module that
// RefuseUnsupported accepts, after ExpandBitcasts and inlining. Returns whether anything changed.
bool ExpandOps(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_EXPAND_OPS_H_
