// Finds the runs of equal elements that a broadcast leaves, however they were rearranged since.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_REPEATS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_REPEATS_H_

#include <cstddef>
#include <cstdint>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// A reshape, transpose, slice or broadcast.
bool IsRearrangement(const Instruction& op);

// The most neighbours along `dim` that are sure to be equal, in runs that divide it. Given
// `through`, an elementwise op that `array` rearranges, this is of its operand in its place.
int64_t RepeatCount(const Instruction& array, int64_t dim, const Instruction* through = nullptr,
                    size_t operand = 0);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_REPEATS_H_
