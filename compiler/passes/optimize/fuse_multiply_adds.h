// For Arithmetic::kFast: fuses an f32 or f64 multiply into the add or subtract that is its only
// user. This is the one place that decides so for elementwise ops, which keeps a value's bits the
// same wherever it is computed. Reducers and comparators are left alone. Leaves dead code.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_FUSE_MULTIPLY_ADDS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_FUSE_MULTIPLY_ADDS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool FuseMultiplyAdds(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_FUSE_MULTIPLY_ADDS_H_
