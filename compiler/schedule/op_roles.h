// What the schedule needs to know about each kind of op.
#ifndef HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_
#define HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_

#include <optional>
#include <vector>

#include "compiler/cost/machine.h"
#include "compiler/schedule/step.h"

namespace hlo2cpp {

// Whether it only moves elements, or counts them.
bool MovesData(const Instruction& op);

// The kind of step that an op always gets to itself. Nothing for one that a map can compute.
std::optional<Step::Kind> OwnStepKind(const Instruction& op, int64_t scalarized_elements);

// For an op that has a step to itself, the operands that it updates in place.
std::vector<Tie> TiesOf(const Instruction& op);

// For a map-while, or a guess if they are not known.
int64_t ExpectedTrips(const Instruction& op);

// Of one element, without its operands, in the units of the cost model.
double CostOf(const Instruction& op);

// What the cost model expects one execution to take, on one thread.
double CyclesOf(const Step& step, const Machine& machine);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_
