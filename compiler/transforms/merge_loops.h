// Makes one long loop of two nested ones, where that keeps every index as simple.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_MERGE_LOOPS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_MERGE_LOOPS_H_

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

void MergeLoops(Function& kernel);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_MERGE_LOOPS_H_
