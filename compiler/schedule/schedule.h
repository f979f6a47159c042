// Decides which values are stored, and groups the ops that compute them into ordered steps.
#ifndef HLO2CPP_COMPILER_SCHEDULE_SCHEDULE_H_
#define HLO2CPP_COMPILER_SCHEDULE_SCHEDULE_H_

#include <vector>

#include "compiler/cost/machine.h"
#include "compiler/passes/prepare/pack_operands.h"
#include "compiler/schedule/step.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

// The steps of each computation that runs as control flow or as a function. It refers to the
// module.
using Schedule = llvm::DenseMap<const Computation*, std::vector<Step>>;

// These take a module after ChooseRuntimeForms.
Schedule ScheduleModule(const Module& module, const Machine& machine);

// What a schedule would do, for the passes that come before it: how it would call products and
// convolutions, and which values it would store for its own use.
ProductCalls PredictProductCalls(const Module& module, const Machine& machine);
llvm::DenseSet<Value> PredictStoredValues(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_SCHEDULE_H_
