// Checks that a program is well formed: scopes, types, lanes, blocks and calls.
#ifndef HLO2CPP_COMPILER_IR_VERIFIER_H_
#define HLO2CPP_COMPILER_IR_VERIFIER_H_

#include "compiler/ir/program.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::ir {

// A failure is a bug in the stage that ran last. Whether accesses stay within their buffers depends
// on values, so that is left to the interpreter.
llvm::Error Verify(const Program& program);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_VERIFIER_H_
