// Turns each complex array into a pair of real ones, which vectorise and fuse like any others.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_SPLIT_COMPLEX_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_SPLIT_COMPLEX_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Runs after ExpandOps, once tuples are flat. When dead code has been removed, the only complex
// values left are the entry's parameters and results, elided constants, and the operands and
// results of routines; `real`, `imag` and `complex` join them to the rest. Returns whether anything
// changed.
bool SplitComplex(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_SPLIT_COMPLEX_H_
