// How each op of the core form can take part in a schedule, and what it costs.
#ifndef HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_
#define HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_

#include <optional>
#include <vector>

#include "compiler/schedule/step.h"

namespace hlo2cpp {

// Whether `op` only picks elements of its operands, or counts.
bool MovesData(const Instruction& op);

// The kind of step that `op` needs to itself, if loops that use it cannot compute it inline.
std::optional<Step::Kind> OwnStepKind(const Instruction& op, int64_t tiny_elements);

// The operands that a step of its own updates in place, with the results that they become.
std::vector<Tie> TiesOf(const Instruction& op, Step::Kind kind);

// Whether a while returns an element of its state unchanged.
bool IsPassedThrough(const Instruction& loop, size_t element);

// About how many vector instructions an element takes, once its operands are at hand.
double CostOf(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_OP_ROLES_H_
