// Finds valid HLO that cannot be compiled, so that no later stage has to report an error.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_REFUSE_UNSUPPORTED_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_REFUSE_UNSUPPORTED_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Reports the first such instruction that the entry can reach, with the reason and the way round
// it. Runs on a verified module before any other pass. A debug print is accepted, and so with
// `may_drop_callbacks` is all that DropCallbacks removes.
llvm::Error RefuseUnsupported(const Module& module, bool may_drop_callbacks = false);

// Refuses a reducer or the like that is more than scalar elementwise ops even when simplified.
llvm::Error RefuseComplicatedReducers(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_REFUSE_UNSUPPORTED_H_
