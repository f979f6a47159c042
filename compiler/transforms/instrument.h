// Adds instruments after the kernels of a run.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_INSTRUMENT_H_
#define HLO2CPP_COMPILER_TRANSFORMS_INSTRUMENT_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Reads the clock after each kernel, for --profile.
void AddProfiling(Program& program);

// Shows what each kernel writes to `hlo2cpp verify`, and lists those places in Program::probes.
void AddProbes(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_INSTRUMENT_H_
