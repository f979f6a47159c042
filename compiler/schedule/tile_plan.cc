#include "compiler/schedule/tile_plan.h"

#include <algorithm>

#include "compiler/cost/cost_model.h"
#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/schedule/step_cost.h"

namespace hlo2cpp {
namespace {

// A division by a constant, which is a multiplication and shifts.
constexpr double kIndexCycles = kLatencyCycles;

bool CanCompute(const Step& step, const TileGrid& grid, const Region& region) {
  if (step.Is(LoopStep::Form::kScan)) {
    const llvm::ArrayRef<Extent> sizes = SizesOf(step.op());
    return IsMultiple(region.row_elements, Product(sizes.drop_front(AsScan(step.op())->dim)));
  }
  if (step.GetIf<RoutineStep>() == nullptr || IsTiledByBatch(step, region)) return true;
  return step.op().Is(Opcode::kDot) && region.row_elements == step.sizes[2] &&
         IsMultiple(grid.slabs, step.sizes[0]);
}

}  // namespace

bool TilePlan::Add(const Step& step, const Region& region) {
  if (!CanCompute(step, grid_, region)) return false;
  regions_.push_back(region);
  const double cycles = CyclesOf(step, *machine_);
  const auto rows = static_cast<double>((grid_.slabs * region.rows).max());
  cycles_ += cycles;
  cycles_per_tile_ +=
      static_cast<double>(std::max<int64_t>(region.halo().max(), 0)) * cycles / rows;
  for (Value value : step.writes)
    largest_bytes_ = std::max(largest_bytes_, static_cast<double>(value.byte_count()));

  if (step.GetIf<RoutineStep>() != nullptr) {
    // Each call reads the whole right operand, unless that has a batch which the tiles divide.
    const Instruction& op = step.op();
    const int64_t matrices = op.Is(Opcode::kDot) ? step.sizes[0].max() : 1;
    const bool is_divided = op.Is(Opcode::kDot) && IsTiledByBatch(step, region);
    cycles_per_tile_ += ProductCallCycles(
        *machine_, is_divided ? 0 : op.operand(1)->shape.element_count().max() / matrices,
        ByteWidth(op.type()), /*packs_rhs=*/matrices > 1);
    return true;
  }
  cycles_per_tile_ += machine_->kernel_call_cycles;
  // The vector dimension is the one that is contiguous. If the tiles cut it, each one's last vector
  // is on average half idle.
  bool cuts_vectors = region.row_elements == 1 && step.loops().reduction_trips.empty();
  for (const Read& read : step.reads) {
    const std::optional<Extent> stride =
        RegionRead{region, step.sizes, read.offset}.OffsetByRow(grid_).Stride(RegionRead::kRow);
    if (!stride && read.offset.is_affine()) indexing_cycles_ += rows * kIndexCycles;
    cuts_vectors |=
        stride == Extent(1) && read.value.shape().element_count().max() > Product(step.sizes).max();
  }
  for (const Index& index : VariablePosition(step.sizes)) {
    const Index by_row = RegionRead{region, step.sizes, index}.OffsetByRow(grid_);
    if (step.loops().uses_position && !by_row.Stride(RegionRead::kRow))
      indexing_cycles_ += rows * kIndexCycles;
  }
  if (cuts_vectors) cycles_per_tile_ += cycles / rows * kVectorLanes / 2;
  return true;
}

void TilePlan::AddReuse(Value value) {
  reused_bytes_ += static_cast<double>(value.byte_count());
  largest_bytes_ = std::max(largest_bytes_, static_cast<double>(value.byte_count()));
}

double TilePlan::Gain(const TileGrid& grid) const {
  const double whole = kLiveArrays * largest_bytes_;
  const double share =
      static_cast<double>(grid.tile_rows) / static_cast<double>((grid.slabs * grid.rows).max());
  const double saved =
      reused_bytes_ * (CyclesPerByte(*machine_, whole) - CyclesPerByte(*machine_, whole * share));
  // The tiles are the threads' tasks.
  const double idle = TaskCount(*machine_, cycles_) > 1
                          ? cycles_ * Imbalance(*machine_, grid.tile_count().max())
                          : 0;
  return saved - idle - indexing_cycles_ -
         static_cast<double>(grid.tile_count().max()) * cycles_per_tile_;
}

TilePlan::Choice TilePlan::Choose() const {
  Choice best{grid_, Gain(grid_)};
  // Each count is about half as much again as the last, and divides among the cores.
  for (int64_t count = 2; count < 2 * grid_.rows.max();
       count += std::max<int64_t>(count / 8 * 4, 2)) {
    TileGrid grid{grid_.slabs, grid_.rows, CeilDiv(grid_.rows.max(), count)};
    // Whole vectors, for the steps that have one element in each row.
    if (grid.tile_rows > 2 * kVectorLanes)
      grid.tile_rows = CeilDiv(grid.tile_rows, kVectorLanes) * kVectorLanes;
    if (const double gain = Gain(grid); gain > best.gain) best = {grid, gain};
  }
  return best;
}

}  // namespace hlo2cpp
