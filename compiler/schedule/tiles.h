// Runs chains of kernels tile by tile, so that what passes between them stays in cache.
#ifndef HLO2CPP_COMPILER_SCHEDULE_TILES_H_
#define HLO2CPP_COMPILER_SCHEDULE_TILES_H_

#include <vector>

#include "compiler/schedule/clustering.h"

namespace hlo2cpp {

// Makes a TiledStep of loops and products that can be cut into the same number of tiles, such
// that each tile needs only the same tile of the others: the rows of a softmax, the heads of an
// attention, the batch elements of a recurrence.
std::vector<Step> GroupIntoTiles(std::vector<Step> steps, const Results& results);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_TILES_H_
