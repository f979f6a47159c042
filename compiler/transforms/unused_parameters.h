// Drops the indices and buffers that a kernel does not use, and puts its inputs first.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_UNUSED_PARAMETERS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_UNUSED_PARAMETERS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Each kernel must still have just one call.
void RemoveUnusedParameters(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_UNUSED_PARAMETERS_H_
