// Gives each buffer one dimension, and each access the offset that the buffer's layout implies.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_FLATTEN_ACCESSES_H_
#define HLO2CPP_COMPILER_TRANSFORMS_FLATTEN_ACCESSES_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void FlattenAccesses(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_FLATTEN_ACCESSES_H_
