// Regroups products and their sums, for Arithmetic::kFast. The chain rule multiplies each
// direction's tangent by one factor after another, and adds the products up. Here the factors meet
// first, once for all directions:
//
//   (a * t) * b    becomes  (a * b) * t,  if other nodes need a * b too, or it has fewer lanes
//   a * t + b * t  becomes  (a + b) * t
//   x + (p + q)    becomes  (x + p) + q,  if p and q are products, which can then both be fused
//
// No product is ever distributed over a sum, so nothing cancels that did not before. The first rule
// could overflow where the module did not, so it is for f64 alone, which has range to spare.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_FACTORING_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_FACTORING_H_

#include "compiler/hlo/graph/scalar_graph.h"

namespace hlo2cpp {

// The graph must have no dead nodes, and is left with none.
void ShareFactors(ScalarGraph& graph);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_FACTORING_H_
