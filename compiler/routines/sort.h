// sort and topk. Their routines only find positions, from which gathers make the sorted arrays.
#ifndef HLO2CPP_COMPILER_ROUTINES_SORT_H_
#define HLO2CPP_COMPILER_ROUTINES_SORT_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/routines/routine.h"

namespace hlo2cpp {

// Whether this is sort(keys, positions), in ascending order of its u32 or u64 keys.
bool IsKeySort(const Instruction& sort);

// For a sort or a topk as CanonicalizeSorts leaves it.
Routine DescribeSort(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_SORT_H_
