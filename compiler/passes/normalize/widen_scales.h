// f8e8m0fnu, the type of block scales, has no sign, zero or infinity, which other passes take for
// granted in a float. This leaves it only in ops that move or convert it, and computes in f32.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_WIDEN_SCALES_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_WIDEN_SCALES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Takes a module in any form. Returns whether anything changed.
bool WidenScales(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_WIDEN_SCALES_H_
