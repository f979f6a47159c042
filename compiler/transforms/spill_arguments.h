// A function can find an array in the arena for itself, but must be passed one on its caller's
// stack. This moves arrays to the arena where too many would be passed.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_SPILL_ARGUMENTS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_SPILL_ARGUMENTS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void SpillArguments(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_SPILL_ARGUMENTS_H_
