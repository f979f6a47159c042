// Removes what the results do not depend on. Each function takes any form, and a result says
// whether it removed anything.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Parameters stay. A random draw that nothing reads goes, since nobody can tell.
bool RemoveDeadCode(Module& module);
bool RemoveDeadInstructions(Computation& computation,
                            llvm::function_ref<bool(const Instruction&)> must_stay = nullptr);

// Keeps, from position `first` on, what `roots` need. Each root in turn comes after its operands,
// and those come in their own order.
void OrderByUse(Computation& computation, llvm::ArrayRef<const Instruction*> roots,
                size_t first = 0);

// Also puts callees before their callers, so a pass may add computations in any order.
bool RemoveUnusedComputations(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_DEAD_CODE_H_
