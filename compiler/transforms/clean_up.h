// Removes what transforms leave behind in a kernel.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_CLEAN_UP_H_
#define HLO2CPP_COMPILER_TRANSFORMS_CLEAN_UP_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Removes from `block` whatever reaches no store, no yield, and no variable outside it.
void RemoveDeadOps(Block& block);

// Rebuilds a scalar kernel, so that equal ops are shared, and removes its dead ops.
void Simplify(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_CLEAN_UP_H_
