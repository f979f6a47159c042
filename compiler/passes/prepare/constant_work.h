// Takes out of a run whatever depends only on weights and constants, to be computed once, when an
// instance is made, where InvariantCosts finds that worth it.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_CONSTANT_WORK_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_CONSTANT_WORK_H_

#include <memory>

#include "compiler/hlo/graph/value.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// Gives `module` a further weight for each value taken out. Returns a module in the same form whose
// results are those weights, in order, or null if there are none. `stored` has the values that a
// run would otherwise write to memory for its own use.
std::unique_ptr<Module> SplitOffConstantWork(Module& module, const llvm::DenseSet<Value>& stored);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_CONSTANT_WORK_H_
