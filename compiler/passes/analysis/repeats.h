// Finds the runs of equal elements that a broadcast leaves, however they were rearranged since.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_REPEATS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_REPEATS_H_

#include <cstddef>
#include <cstdint>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// The nearest array of a static shape that `array` is, or only repeats, reshapes, transposes and
// converts; or null. That may be constant, which an array of any other shape never is.
Instruction* StaticSource(Instruction* array);
// The same, if `batch` is any number of one matrix whose sizes are static.
Instruction* SourceOfRepeatedMatrix(Instruction* batch);

// The most neighbours along `dim` that are sure to be equal, in runs that divide it: a number, or
// all of them. Given `through`, an elementwise op that `array` rearranges, this is of its operand
// in its place.
Extent RepeatCount(const Instruction& array, int64_t dim, const Instruction* through = nullptr,
                   size_t operand = 0);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_REPEATS_H_
