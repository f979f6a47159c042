// Checks a module so thoroughly that later stages may index by any attribute without looking.
#ifndef HLO2CPP_COMPILER_HLO_VERIFY_VERIFIER_H_
#define HLO2CPP_COMPILER_HLO_VERIFY_VERIFIER_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Returns the first fault in an instruction's operands, attributes, callees or shape, or in the
// order and ownership that module.h describes. Custom calls are left to their targets' own code.
llvm::Error Verify(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_VERIFY_VERIFIER_H_
