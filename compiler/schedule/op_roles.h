// What the schedule needs to know about each kind of op.
#ifndef HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_
#define HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_

#include <optional>
#include <vector>

#include "compiler/schedule/step.h"

namespace hlo2cpp {

// Whether it only moves elements, or counts them.
bool MovesData(const Instruction& op);

// The kind of step that an op always gets to itself. Nothing for one that a map can compute.
std::optional<Step::Kind> OwnStepKind(const Instruction& op, int64_t scalarized_elements);

// For an op that has a step to itself, the operands that it updates in place.
std::vector<Tie> TiesOf(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_
