// Keeps the sizes that a file gives within input_limits.h, so that arithmetic on them neither
// overflows nor takes long.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SIZE_LIMITS_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SIZE_LIMITS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/hlo/graph/extent.h"
#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp {

// In these functions, a variable that has no bound yet is taken to reach `assumed_bound`.

// No step in working out `extent` exceeds this in size. It saturates.
uint64_t Magnitude(Extent extent, int64_t assumed_bound = 1);

bool IsWithinLimits(Extent extent, int64_t assumed_bound = 1);
// Nothing if the product would be beyond the limits.
std::optional<Extent> LimitedProduct(Extent a, Extent b);

// A message, if the array is beyond the limits.
std::optional<std::string> WhyArrayIsTooLarge(const Shape& array, int64_t assumed_bound = 1);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SIZE_LIMITS_H_
