// Turns a RoutineStep into a call, with a kernel for each of its callbacks.
#ifndef HLO2CPP_COMPILER_LOWER_ROUTINE_CALLS_H_
#define HLO2CPP_COMPILER_LOWER_ROUTINE_CALLS_H_

#include "compiler/lower/context.h"

namespace hlo2cpp {

// For the whole step, or its part of one tile. The step's buffers must be allocated already.
Op* LowerRoutine(const LoweringContext& context, OpBuilder& builder, const Step& step,
                 const std::optional<TileOfGrid>& where);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_ROUTINE_CALLS_H_
