// Replaces each call and fusion with its body, and gives each while and conditional computations of
// its own. If that would make the module too large, a large computation with several callers stays
// a function, reached by `call`. Nothing stays a function inside a reducer or the like.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_INLINE_CALLS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_INLINE_CALLS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool InlineCalls(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_INLINE_CALLS_H_
