// Removes what transforms leave behind.
#ifndef HLO2CPP_COMPILER_LOOPS_CLEAN_UP_H_
#define HLO2CPP_COMPILER_LOOPS_CLEAN_UP_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

// Removes from `block` whatever reaches no store, no variable outside it, and not `result`.
void RemoveDeadOps(Block& block, const Op* result = nullptr);

// Rebuilds a scalar kernel, so that equal ops are shared, and removes its dead ops.
void Simplify(Kernel& kernel);

// Drops the arrays and index parameters that nothing uses.
void RemoveUnusedParameters(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_CLEAN_UP_H_
