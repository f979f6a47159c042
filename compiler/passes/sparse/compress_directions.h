// Makes a sparse derivative take time in proportion to its nonzeros, and keeps its loops.
//
// Directions (directions.h) that never meet in one element of a result can share a tangent. This
// colours them (coloring.h), sums the rows of the seed that have one colour, and so shortens the
// dimension of directions in every tangent. A band of any length needs as many colours as it is
// wide. Where a tangent is read as a whole, its nonzeros are scattered back to their places.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_COMPRESS_DIRECTIONS_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_COMPRESS_DIRECTIONS_H_

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// It takes 0 * x for 0, so it is only for Arithmetic::kFast. Returns whether anything changed.
bool CompressDirections(Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_COMPRESS_DIRECTIONS_H_
