// Concatenations of so many arrays that a loop for each would be slow to compile.
#ifndef HLO2CPP_COMPILER_ROUTINES_CONCATENATE_H_
#define HLO2CPP_COMPILER_ROUTINES_CONCATENATE_H_

#include "compiler/routines/routine.h"

namespace hlo2cpp {

// The call has their addresses on the stack.
inline constexpr size_t kMaxConcatenatedParts = 1024;

bool IsLongConcatenation(const Instruction& op);
Routine DescribeConcatenation(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_CONCATENATE_H_
