// Gives each stored value a buffer.
#ifndef HLO2CPP_COMPILER_SCHEDULE_STORAGE_H_
#define HLO2CPP_COMPILER_SCHEDULE_STORAGE_H_

#include <vector>

#include "compiler/schedule/memory_plan.h"
#include "compiler/schedule/program.h"

namespace hlo2cpp {

// Gives the ordered steps of any computation. Its second argument pairs results with the parameters
// whose memory they are to take.
using StepSource = llvm::function_ref<std::vector<Step>(const Computation&, llvm::ArrayRef<Alias>)>;

// Values are written straight into the buffers of the results that they become, and tied values
// share one buffer. A copy is made only where the old value is still needed or may not be written.
Program AssignBuffers(const Module& module, StepSource steps_of);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_STORAGE_H_
