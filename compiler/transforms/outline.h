// Makes one function of each run of statements that is repeated on different memory: a layer of a
// network, or a function that the user's program calls many times. It comes after scheduling, so
// the program does just what it did, and no fusion is lost at the function's edges.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_OUTLINE_H_
#define HLO2CPP_COMPILER_TRANSFORMS_OUTLINE_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Accesses must be flat, and kernels shared.
void OutlineRepeats(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_OUTLINE_H_
