// Builds one vector loop from a scalar one.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTOR_LOOP_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTOR_LOOP_H_

#include "compiler/ir/builder.h"
#include "compiler/transforms/vector/lane_types.h"
#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {

// For one variable that the loop adds to, a vector variable for each vector in flight.
using Accumulators = llvm::SmallVector<Op*, 4>;

// `loop` has the new loop's bounds. `accumulators` go with varying.reduced().
void BuildVectorLoop(OpBuilder& builder, const Op& original, const Varying& varying,
                     const LaneTypes& types, Lanes lanes, For loop,
                     llvm::ArrayRef<Accumulators> accumulators);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTOR_LOOP_H_
