// Random bits: rng-bit-generator, and the stream of the instance, from which rng draws.
#ifndef HLO2CPP_COMPILER_ROUTINES_RANDOM_H_
#define HLO2CPP_COMPILER_ROUTINES_RANDOM_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/routines/routine.h"

namespace hlo2cpp {

// Ours: a custom call with a side effect and no operand, which returns fresh u32 or u64 words.
inline constexpr llvm::StringLiteral kRandomBitsTarget = "hlo2cpp$random_bits";

bool IsRandomRoutine(const Instruction& instruction);

// The bits must be u32 or u64.
Routine DescribeRandom(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_RANDOM_H_
