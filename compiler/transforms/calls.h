// Tidies the boundaries between kernels and their callers.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_CALLS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_CALLS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// Drops the indices and buffers that a kernel does not use, and puts its inputs first. Each kernel
// must still have just one call.
void RemoveUnusedParameters(Program& program);

// Marks the kernels that are to be inlined, so that small arrays stay in registers.
void ChooseInlining(Program& program);

// Adds the notes that transforms have left on each kernel to its record, for reports.
void RecordNotes(Program& program);

// Puts the ops of a kernel that is to be inlined in the place of its calls, where they are easier
// to read: if it has only a few, or too many parameters. Accesses must be flat.
void ExpandSmallKernels(Program& program);

// A function can find an array in the arena for itself, but must be passed one on its caller's
// stack. This moves arrays to the arena where too many would be passed.
void SpillArguments(Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_CALLS_H_
