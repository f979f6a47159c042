// Makes one long loop of two nested ones, where that keeps every index as simple.
#ifndef HLO2CPP_COMPILER_LOOPS_MERGE_LOOPS_H_
#define HLO2CPP_COMPILER_LOOPS_MERGE_LOOPS_H_

#include "compiler/loops/ir.h"

namespace hlo2cpp {

void MergeLoops(Kernel& kernel);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_MERGE_LOOPS_H_
