// To order `f(x)` against a constant, where `f` is exactly rounded and never falls, is to order `x`
// against another constant. This finds that one by bisection and drops `f`, if nothing else needs
// it, so the answers stay the same. A hypot counts as the root of a sum of squares, which is within
// its error bound, and which like XLA's complex abs takes (inf, NaN) for NaN. It takes the
// simplified form, and leaves dead code.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_INVERT_COMPARISONS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_INVERT_COMPARISONS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool InvertComparisons(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_INVERT_COMPARISONS_H_
