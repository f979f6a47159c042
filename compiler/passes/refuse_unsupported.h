// Finds valid HLO that cannot be compiled, so that no later stage has to report an error.
#ifndef HLO2CPP_COMPILER_PASSES_REFUSE_UNSUPPORTED_H_
#define HLO2CPP_COMPILER_PASSES_REFUSE_UNSUPPORTED_H_

#include "compiler/hlo/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Reports the first such instruction that the entry can reach, with the reason and the way round
// it. Runs on a verified module before any other pass. What DropCallbacks removes is accepted.
llvm::Error RefuseUnsupported(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REFUSE_UNSUPPORTED_H_
