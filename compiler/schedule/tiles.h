// Runs chains of steps tile by tile, so that what passes between them stays in cache.
#ifndef HLO2CPP_COMPILER_SCHEDULE_TILES_H_
#define HLO2CPP_COMPILER_SCHEDULE_TILES_H_

#include <optional>

#include "compiler/cost/machine.h"
#include "compiler/routines/routine.h"
#include "compiler/schedule/clustering.h"

namespace hlo2cpp {

// Makes a TiledStep of loops, scans, products and convolutions, where the cost model expects a
// gain. Working back from the last, each computes the region that the later ones need of it, as
// with Halide's compute_at: the same rows of a softmax, or a few more for a stencil.
std::vector<Step> GroupIntoTiles(std::vector<Step> steps, const Results& results,
                                 const Machine& machine);

// What one call computes, for a routine that is one of the parts of such a step.
RoutineTile TileOfRoutine(const Step& part, const TileGrid& grid);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_TILES_H_
