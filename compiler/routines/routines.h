// Which ops are one call of a runtime routine, and how to call it.
#ifndef HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_
#define HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_

#include <optional>

#include "compiler/routines/routine.h"

namespace hlo2cpp {

bool IsRoutine(const Instruction& op);

// Takes an op as passes/prepare leaves it. Only a product's or a convolution's call can be for a
// tile, and the latter's only for whole images.
Routine DescribeRoutine(const Instruction& op, std::optional<RoutineTile> tile = std::nullopt);

// How to pack an operand that many such calls share, if that makes them quicker.
std::optional<PackedForm> ChoosePacking(const Instruction& op, size_t operand,
                                        std::optional<RoutineTile> tile);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_
