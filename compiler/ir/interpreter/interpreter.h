// Runs a program at any stage, so that a fault can be pinned on the stage that made it. Ops and
// routines get their meaning from eval/, and so share no code with the runtime.
#ifndef HLO2CPP_COMPILER_IR_INTERPRETER_INTERPRETER_H_
#define HLO2CPP_COMPILER_IR_INTERPRETER_INTERPRETER_H_

#include <vector>

#include "compiler/ir/program.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::ir {

struct InterpreterOptions {
  int lanes = 16;               // Of 32 bits, in the imagined target's vectors.
  bool shares_aliases = false;  // Whether each result that may share its argument's memory does.
  SizeValues sizes = SizeValues();  // Of all the variables.
};

// Runs Prepare, and then Run. `inputs` are as for Evaluate. Memory starts as junk, and becomes junk
// again whenever it is allocated. Fails at an access outside a buffer, or at an op that eval/
// refuses.
llvm::Expected<std::vector<Literal>> Interpret(const Program& program,
                                               llvm::ArrayRef<Literal> inputs,
                                               const InterpreterOptions& options = {});

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_INTERPRETER_INTERPRETER_H_
