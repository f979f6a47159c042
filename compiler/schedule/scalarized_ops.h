// Chooses the ops on small arrays that become straight-line scalar code, in kUnrolled steps.
#ifndef HLO2CPP_COMPILER_SCHEDULE_SCALARIZED_OPS_H_
#define HLO2CPP_COMPILER_SCHEDULE_SCALARIZED_OPS_H_

#include <cstdint>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// The largest size of array that the whole module can afford to break into scalars.
int64_t ChooseScalarizedElements(const Module& module);

// Only ops that compute. Those that move data follow their users.
llvm::DenseSet<const Instruction*> ScalarizedOps(const Computation& computation,
                                                 int64_t scalarized_elements);

// One vector call of a math function is as quick as one scalar call.
bool IsBestInVectors(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_SCALARIZED_OPS_H_
