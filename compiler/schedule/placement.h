// Decides which values are computed inline in their users and which are stored.
#ifndef HLO2CPP_COMPILER_SCHEDULE_PLACEMENT_H_
#define HLO2CPP_COMPILER_SCHEDULE_PLACEMENT_H_

#include <vector>

#include "compiler/cost/machine.h"
#include "compiler/schedule/step.h"

namespace hlo2cpp {

// One step for each value that is stored, operands first. A value is inlined, once for each
// distinct position at which a step needs it, while recomputing it costs less than storing it and
// the step stays small. Arrays of up to `scalarized_elements` get kUnrolled steps.
std::vector<Step> PlaceValues(const Computation& computation, int64_t scalarized_elements,
                              const Machine& machine = {});

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_PLACEMENT_H_
