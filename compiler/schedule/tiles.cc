#include "compiler/schedule/tiles.h"

#include <algorithm>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/schedule/fuse_into_routines.h"
#include "compiler/schedule/step_cost.h"
#include "compiler/schedule/tile_plan.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

// A step that takes less of a group's time than this may join at a loss, for the sake of the steps
// behind it. So it is with the statistics of a row.
constexpr double kNegligibleShare = 0.05;

bool CanTile(const Step& step) {
  return step.is_product() || step.Is(LoopStep::Form::kScan) ||
         (step.Is(LoopStep::Form::kMap) && !step.loops().is_transpose);
}

const TilePlan& BestOf(llvm::ArrayRef<TilePlan> plans) {
  llvm::SmallVector<double> gains;
  for (const TilePlan& plan : plans) gains.push_back(plan.Choose().gain);
  return plans[std::max_element(gains.begin(), gains.end()) - gains.begin()];
}

class TileBuilder : public ClusterBuilder {
 public:
  TileBuilder(llvm::ArrayRef<Step> steps, const Results& results, const Machine& machine)
      : machine_(machine), uses_(CountUses(steps, results)) {}

  // Any run of the step's dimensions may be the rows. Those before them are the slabs.
  bool Start(const Step& last) override {
    plans_.clear();
    readers_.clear();
    members_.clear();
    const auto is_large = [&](const Read& read) { return IsLarge(read.value); };
    if (!CanTile(last) || (!IsLarge(last.writes[0]) && llvm::none_of(last.reads, is_large)))
      return false;
    Extents dims;
    llvm::copy_if(last.sizes, std::back_inserter(dims), [](Extent size) { return size != 1; });
    const llvm::ArrayRef<Extent> sizes = dims;
    for (size_t first = 0; first < sizes.size(); ++first) {
      for (size_t end = first + 1; end <= sizes.size(); ++end) {
        TilePlan plan(machine_, Product(sizes.take_front(first)),
                      Product(sizes.slice(first, end - first)));
        const auto region =
            Region::Partition(plan.grid(), Product(sizes), Product(sizes.drop_front(end)));
        if (region && plan.Add(last, *region)) plans_.push_back(std::move(plan));
      }
    }
    gain_ = 0;
    Record(last);
    return !plans_.empty();
  }

  Decision TryAdd(const Step& step) override {
    if (!CanTile(step)) return Decision::No();
    llvm::SmallSetVector<Value, 4> shared;
    for (const Read& read : step.reads) {
      if (readers_.count(read.value) != 0 && IsLarge(read.value)) shared.insert(read.value);
    }
    if (!IsProducer(step) && shared.empty()) return Decision::No();
    const bool is_worth_a_note = IsProducer(step) && IsLarge(step.writes[0]);

    std::vector<TilePlan> plans;
    for (TilePlan plan : plans_) {
      if (AddTo(plan, step, shared.getArrayRef())) plans.push_back(std::move(plan));
    }
    if (plans.empty()) {
      return is_worth_a_note ? Decision::No("a tile there needs more of it than some nearby rows")
                             : Decision::No();
    }
    const double gain = BestOf(plans).Choose().gain;
    const bool is_negligible = IsProducer(step) && !IsLarge(step.writes[0]) &&
                               CyclesOf(step, machine_) < kNegligibleShare * plans[0].cycles();
    if (gain <= gain_ && !(is_negligible && (gain_ == 0 || gain > gain_ / 2))) {
      return is_worth_a_note ? Decision::No("sharing tiles would lose ",
                                            static_cast<int64_t>(gain_ - gain), " cycles")
                             : Decision::No();
    }
    gain_ = std::max(gain, 0.0);
    plans_ = std::move(plans);
    Record(step);
    return Decision::Yes();
  }

  std::vector<Step> Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    const TilePlan& plan = BestOf(plans_);
    if (plan.Choose().gain <= 0 || IsProductAndEpilogue(members)) return members;
    for (const auto [member, region] : llvm::zip(members, llvm::reverse(plan.regions())))
      member.region = region;
    Step tiles = Union(members, unshared);
    tiles.notes.clear();
    tiles.kind = TiledStep{plan.Choose().grid, std::move(members)};
    return {tiles};
  }

 private:
  struct Reader {
    size_t member;
    const Read* read;
  };

  bool IsLarge(Value value) const { return kLiveArrays * value.byte_count() > machine_.l1_bytes; }

  bool IsProducer(const Step& step) const {
    return llvm::any_of(step.writes, [&](Value value) { return readers_.count(value) != 0; });
  }

  bool IsOnlyReadByTiles(Value value) const {
    const auto readers = readers_.find(value);
    return readers != readers_.end() &&
           static_cast<int64_t>(readers->second.size()) == uses_.lookup(value);
  }

  // An epilogue keeps the result in cache too, and leaves the product its own blocking.
  static bool IsProductAndEpilogue(llvm::ArrayRef<Step> members) {
    return members.size() == 2 && CanBeEpilogue(members[1], members[0]);
  }

  llvm::SmallVector<RegionRead> ReadsOf(const TilePlan& plan, llvm::ArrayRef<Value> values) const {
    llvm::SmallVector<RegionRead> reads;
    for (Value value : values) {
      const auto readers = readers_.find(value);
      if (readers == readers_.end()) continue;
      for (const auto [member, read] : readers->second)
        reads.push_back({plan.regions()[member], members_[member]->sizes, read->offset});
    }
    return reads;
  }

  std::optional<Region> RegionOf(const TilePlan& plan, const Step& step) const {
    if (IsProducer(step)) {
      const auto region = RegionNeeded(plan.grid(), ReadsOf(plan, step.writes), step.sizes);
      // What others need too must be written whole, and each element only once.
      const bool is_private =
          llvm::all_of(step.writes, [&](Value value) { return IsOnlyReadByTiles(value); });
      return region && (is_private || region->IsPartition(plan.grid())) ? region : std::nullopt;
    }
    const llvm::ArrayRef<Extent> sizes = step.sizes;
    for (size_t dim = 1; dim <= sizes.size(); ++dim) {
      if (auto region =
              Region::Partition(plan.grid(), Product(sizes), Product(sizes.drop_front(dim))))
        return region;
    }
    return std::nullopt;
  }

  bool AddTo(TilePlan& plan, const Step& step, llvm::ArrayRef<Value> shared) const {
    const std::optional<Region> region = RegionOf(plan, step);
    if (!region || !plan.Add(step, *region)) return false;
    for (Value value : step.writes) {
      if (readers_.count(value) != 0) plan.AddReuse(value);
      if (IsOnlyReadByTiles(value)) plan.AddReuse(value);
    }
    for (Value value : shared) {
      llvm::SmallVector<RegionRead> reads = ReadsOf(plan, value);
      reads.erase(reads.begin(), reads.end() - 1);  // The next to read it.
      for (const Read& read : step.reads) {
        if (read.value == value) reads.push_back({*region, step.sizes, read.offset});
      }
      if (RegionNeeded(plan.grid(), reads, value.shape().dims())) plan.AddReuse(value);
    }
    return true;
  }

  void Record(const Step& step) {
    for (const Read& read : step.reads) readers_[read.value].push_back({members_.size(), &read});
    members_.push_back(&step);
  }

  const Machine& machine_;
  const llvm::DenseMap<Value, int64_t> uses_;
  std::vector<TilePlan> plans_;       // Those that suit every member.
  double gain_ = 0;                   // Of the best.
  std::vector<const Step*> members_;  // Last first.
  llvm::DenseMap<Value, llvm::SmallVector<Reader, 2>> readers_;
};

}  // namespace

std::vector<Step> GroupIntoTiles(std::vector<Step> steps, const Results& results,
                                 const Machine& machine) {
  TileBuilder builder(steps, results, machine);
  return Cluster(std::move(steps), results, builder);
}

RoutineTile TileOfRoutine(const Step& part, const TileGrid& grid) {
  return {IsTiledByBatch(part, *part.region) ? RoutineTile::kBatch : RoutineTile::kRows,
          std::min(part.region->SpannedRows(grid).max(), part.region->rows.max())};
}

}  // namespace hlo2cpp
