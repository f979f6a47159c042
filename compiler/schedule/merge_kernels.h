// Puts steps that can share registers into one kernel.
#ifndef HLO2CPP_COMPILER_SCHEDULE_MERGE_KERNELS_H_
#define HLO2CPP_COMPILER_SCHEDULE_MERGE_KERNELS_H_

#include <vector>

#include "compiler/schedule/clustering.h"

namespace hlo2cpp {

// Merges loops over one iteration space that read the same arrays or each other's elements, and
// merges the straight-line code of tiny arrays. A value that only its own kernel needs is no
// longer written.
std::vector<Step> MergeKernels(std::vector<Step> steps, const Results& results);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_MERGE_KERNELS_H_
