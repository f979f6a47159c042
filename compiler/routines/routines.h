// Which ops are one call of a runtime routine, and how to call it.
#ifndef HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_
#define HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/routines/routine.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

bool IsRoutine(const Instruction& instruction);

// For a routine in the form that Optimize leaves. Fails only for one that RefuseUnsupported
// refuses.
llvm::Expected<Routine> DescribeRoutine(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_ROUTINES_H_
