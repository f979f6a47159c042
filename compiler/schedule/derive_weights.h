// Takes out of a run whatever depends only on weights and constants, to be computed once, when an
// instance is made, where InvariantCosts finds that worth it.
#ifndef HLO2CPP_COMPILER_SCHEDULE_DERIVE_WEIGHTS_H_
#define HLO2CPP_COMPILER_SCHEDULE_DERIVE_WEIGHTS_H_

#include <optional>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Takes a module after ChooseRuntimeForms, and gives it a further weight for each value taken out.
// Returns a module in the same form whose results are those weights, in order, if there are any.
std::optional<Module> SplitOffDerivedWeights(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_DERIVE_WEIGHTS_H_
