// Takes out of a run whatever depends only on weights and constants, to be computed once, when an
// instance is made, where InvariantCosts finds that worth it.
#ifndef HLO2CPP_COMPILER_PASSES_PREPARE_CONSTANT_WORK_H_
#define HLO2CPP_COMPILER_PASSES_PREPARE_CONSTANT_WORK_H_

#include <memory>

#include "compiler/cost/machine.h"
#include "compiler/hlo/graph/value.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// The values that a module's run would write to memory for its own use.
using StoredValues = llvm::function_ref<llvm::DenseSet<Value>(const Module&)>;

// Gives the modules further weights for the values taken out, one for each that differs. Returns a
// module in the same form whose results are those weights, in order, or null if there are none. Its
// elided constants are the weights that the modules had before, by number.
std::unique_ptr<Module> SplitOffConstantWork(llvm::ArrayRef<Module*> modules, StoredValues stored,
                                             const Machine& machine = {});

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_PREPARE_CONSTANT_WORK_H_
