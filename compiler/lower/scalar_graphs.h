// Turns a scalar-graph into calls of kernels: straight-line code for its scalars, and a loop for
// nodes that have lanes.
#ifndef HLO2CPP_COMPILER_LOWER_SCALAR_GRAPHS_H_
#define HLO2CPP_COMPILER_LOWER_SCALAR_GRAPHS_H_

#include "compiler/lower/context.h"

namespace hlo2cpp {

// Returns the last call.
Op* LowerScalarGraph(const LoweringContext& context, OpBuilder& builder, const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_SCALAR_GRAPHS_H_
