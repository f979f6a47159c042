// One way to cut a group of steps into tiles, and what the cost model makes of it.
#ifndef HLO2CPP_COMPILER_SCHEDULE_TILE_PLAN_H_
#define HLO2CPP_COMPILER_SCHEDULE_TILE_PLAN_H_

#include <vector>

#include "compiler/cost/decision.h"
#include "compiler/cost/machine.h"
#include "compiler/schedule/step.h"

namespace hlo2cpp {

// The group grows from its last step back. The size of a tile is chosen last.
class TilePlan {
 public:
  TilePlan(const Machine& machine, Extent slabs, Extent rows)
      : machine_(&machine), grid_{slabs, rows, rows.max()} {}

  // Of any tile size.
  const TileGrid& grid() const { return grid_; }
  const std::vector<Region>& regions() const { return regions_; }

  // Fails if the step cannot compute such a region.
  bool Add(const Step& step, const Region& region);
  // Records that the tile of an array is used again, or never goes to memory.
  void AddReuse(Value value);

  // With the size of tile that gains most.
  struct Choice {
    TileGrid grid;
    double gain;  // In cycles. It is negative for a loss.
  };
  Choice Choose() const;
  double cycles() const { return cycles_; }

 private:
  double Gain(const TileGrid& grid) const;

  const Machine* machine_;
  TileGrid grid_;
  std::vector<Region> regions_;
  double cycles_ = 0;  // Without tiles.
  double reused_bytes_ = 0;
  double largest_bytes_ = 0;  // Of the arrays that the tiles go through.
  double cycles_per_tile_ = 0;
  double indexing_cycles_ = 0;
};

// Whether a product's or convolution's region is whole matrices or images, rather than rows of one.
inline bool IsTiledByBatch(const Step& step, const Region& region) {
  return region.row_elements == step.sizes[1] * step.sizes[2];
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_TILE_PLAN_H_
