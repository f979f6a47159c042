// Runs a region of a computation on symbols in the place of numbers, which gives its scalar graph.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_EXPANSION_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_EXPANSION_H_

#include <optional>
#include <vector>

#include "compiler/hlo/graph/scalar_graph.h"
#include "compiler/passes/analysis/sparsity.h"
#include "compiler/passes/sparse/lane_packing.h"
#include "compiler/passes/sparse/scalar_regions.h"

namespace hlo2cpp {

struct Expansion {
  ScalarGraph graph;
  double work = 0;  // The ops on single elements that its results need, without known zeros.
};

// Nothing if the graph grows far beyond `max_nodes`. `sparsity` may be null.
std::optional<Expansion> Expand(const ScalarRegion& region, LanePlan plan, Arithmetic arithmetic,
                                const Sparsity* sparsity, int64_t max_nodes);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_EXPANSION_H_
