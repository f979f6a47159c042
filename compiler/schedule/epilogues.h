// Runs the loop that follows a product or convolution on each block of it, while that is in cache.
#ifndef HLO2CPP_COMPILER_SCHEDULE_EPILOGUES_H_
#define HLO2CPP_COMPILER_SCHEDULE_EPILOGUES_H_

#include <vector>

#include "compiler/schedule/clustering.h"

namespace hlo2cpp {

// The loop becomes the one part of the product's step.
std::vector<Step> AttachEpilogues(std::vector<Step> steps, const Results& results);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_EPILOGUES_H_
