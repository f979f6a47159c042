// Recognises arrays that hold their own indices.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_POSITIONS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_POSITIONS_H_

#include <cstdint>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Whether each element is its index along `dim`, as an integer of 32 bits or more.
bool HoldsPositions(const Instruction& array, int64_t dim);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_POSITIONS_H_
