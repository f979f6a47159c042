// Removes the comparisons, minima, maxima and remainders that IntegerRanges decides, such as the
// test for a negative index that JAX puts on a loop counter. Takes the simplified flat form.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_RANGES_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_RANGES_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool FoldRanges(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_FOLD_RANGES_H_
