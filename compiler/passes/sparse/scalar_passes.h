// The last steps on a scalar graph, which need to know all the users of a node.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_PASSES_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_PASSES_H_

#include <vector>

#include "compiler/hlo/graph/scalar_graph.h"

namespace hlo2cpp {

// How often each node is a result, or an operand of a node that the results need.
std::vector<int32_t> CountUses(const ScalarGraph& graph);

// Puts the nodes that the results need in the order that ScalarGraph asks for, and drops the rest.
void RemoveDeadNodes(ScalarGraph& graph);

// A math function takes as long for one element as for a vector. This makes one node of the scalar
// calls of a function that have equally many calls before them, and so cannot wait for each other.
void PackMathCalls(ScalarGraph& graph);

// Fuses a product of floats into the sum that is its only user. For Arithmetic::kFast.
void FuseProducts(ScalarGraph& graph);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SCALAR_PASSES_H_
