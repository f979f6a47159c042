// From a module in the core form to steps on buffers.
#ifndef HLO2CPP_COMPILER_SCHEDULE_SCHEDULE_H_
#define HLO2CPP_COMPILER_SCHEDULE_SCHEDULE_H_

#include "compiler/schedule/program.h"

namespace hlo2cpp {

// Rewrites the module's products into the forms that the runtime takes.
void ChooseRuntimeForms(Module& module);

// Takes a module after ChooseRuntimeForms. The program refers to it.
Program Schedule(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_SCHEDULE_H_
