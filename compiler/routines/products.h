// Dots that go to the runtime's GEMM. The rest, tiny or thin, are loops like any other op.
#ifndef HLO2CPP_COMPILER_ROUTINES_PRODUCTS_H_
#define HLO2CPP_COMPILER_ROUTINES_PRODUCTS_H_

#include <optional>

#include "compiler/routines/routine.h"

namespace hlo2cpp {

// Whether this is a dot that is worth it, of the form [batch, m, n] and in the type of its sums.
bool IsRuntimeProduct(const Instruction& op);

// As in routines.h.
Routine DescribeProduct(const Instruction& dot, std::optional<RoutineTile> tile);
std::optional<PackedForm> ChooseMatrixPacking(const Instruction& dot, size_t operand,
                                              std::optional<RoutineTile> tile);
Routine DescribeMatrixPacking(const Instruction& pack);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_PRODUCTS_H_
