// Keeps long sums of floats from drifting. Adding n like terms one after another can lose n / 4
// units in the last place, since each rounding errs the same way. So a long loop is cut into
// blocks. Each block is summed by itself, and the rounding error of adding it to the total starts
// the next.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_BLOCK_LONG_SUMS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_BLOCK_LONG_SUMS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

// For reductions and scans. Takes vectorised code, where each lane's share of the terms is known.
void BlockLongSums(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_BLOCK_LONG_SUMS_H_
