// Replaces array ops that are mostly zeros, ones and repeats by a scalar graph, which computes only
// the rest. For each region (scalar_regions.h) it expands a few plans of lanes, and takes the
// cheapest, if the cost model prefers that to the ops as they are.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SCALARIZE_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SCALARIZE_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Takes the core form. Returns whether anything changed.
bool Scalarize(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SCALARIZE_H_
