// Turns a short counted loop into straight code, if its trips can then fold or fuse with each
// other: its arrays are tiny, or only sliced, updated or computed elementwise. Takes the simplified
// flat form. A loop that holds another is left for the next time.
#ifndef HLO2CPP_COMPILER_PASSES_OPTIMIZE_UNROLL_LOOPS_H_
#define HLO2CPP_COMPILER_PASSES_OPTIMIZE_UNROLL_LOOPS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

bool UnrollLoops(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_OPTIMIZE_UNROLL_LOOPS_H_
