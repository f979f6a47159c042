// Prices ops and steps by the cost model.
#ifndef HLO2CPP_COMPILER_SCHEDULE_STEP_COST_H_
#define HLO2CPP_COMPILER_SCHEDULE_STEP_COST_H_

#include "compiler/cost/machine.h"
#include "compiler/schedule/step.h"

namespace hlo2cpp {

// For a map-while, or a guess if they are not known.
int64_t ExpectedTrips(const Instruction& op);

// Of one element, without its operands, in the units of the cost model.
double CostOf(const Instruction& op);

// What the cost model expects one execution to take, on one thread.
double CyclesOf(const Step& step, const Machine& machine);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_STEP_COST_H_
