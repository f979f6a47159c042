// Finds the loop state that needs no initial value.
#ifndef HLO2CPP_COMPILER_SCHEDULE_FILLED_STATE_H_
#define HLO2CPP_COMPILER_SCHEDULE_FILLED_STATE_H_

#include <cstddef>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Whether a while writes every element of one array of its state and reads none, as a scan does
// with its stacked outputs. The array's initial value is then not needed.
bool IsFilledByLoop(const Instruction& loop, size_t element);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_FILLED_STATE_H_
