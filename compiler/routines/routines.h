// Which ops are one call of a runtime routine, and how to call it.
#ifndef HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_
#define HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_

#include <optional>

#include "compiler/routines/routine.h"

namespace hlo2cpp {

bool IsRoutine(const Instruction& op);

// Whether the routine's `blocks` can be cut into `count` tiles, each of them an efficient call.
bool CanTileRoutine(const Instruction& op, int64_t count);

// Takes an op as passes/prepare leaves it. The call is for any one of `tile_count` tiles.
Routine DescribeRoutine(const Instruction& op, int64_t tile_count = 1);

// How to pack an operand that many such calls share, if that makes them quicker.
std::optional<PackedForm> ChoosePacking(const Instruction& op, size_t operand, int64_t tile_count);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_
