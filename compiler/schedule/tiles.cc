#include "compiler/schedule/tiles.h"

#include <algorithm>
#include <utility>

#include "compiler/routines/routines.h"
#include "compiler/schedule/limits.h"

namespace hlo2cpp {
namespace {

// A tile smaller than this spends its time starting and ending loops.
constexpr int64_t kMinTileBytes = 512;
constexpr int64_t kMaxTileCount = 1 << 16;

bool CanTile(const Step& step, int64_t count) {
  if (step.GetIf<RoutineStep>() != nullptr) return CanTileRoutine(step.op(), count);
  return step.Is(LoopStep::Form::kMap) && !step.loops().is_transpose &&
         Tiling::Of(step.sizes, count);
}

// Whether each of `count` tiles of `step` reads only the same tile of the value.
bool StaysInTile(const Step& step, const Read& read, int64_t count) {
  const int64_t elements = read.value.shape().element_count();
  if (elements % count != 0) return false;
  const Tiling tiling = *Tiling::Of(step.sizes, count);
  const Index tile = Index::Variable(-1, {0, count - 1});
  const Index offset = read.OffsetAt(tiling.Locate(tile, VariablePosition(tiling.tile_sizes())));
  const int64_t tile_elements = elements / count;
  return Range{0, tile_elements - 1}.Contains((offset - tile * tile_elements).range());
}

// The size of the largest array that `step` goes through as its outermost loop advances.
int64_t SweptBytes(const Step& step) {
  const auto outermost = llvm::find_if(step.sizes, [](int64_t size) { return size > 1; });
  int64_t bytes = 0;
  for (Value value : step.writes) bytes = std::max(bytes, value.byte_count());
  for (const Read& read : step.reads) {
    if (read.offset.Uses(static_cast<VariableId>(outermost - step.sizes.begin())) &&
        !read.depends_on_data) {
      bytes = std::max(bytes, read.value.byte_count());
    }
  }
  return bytes;
}

int64_t BestCount(llvm::ArrayRef<int64_t> counts, int64_t bytes) {
  int64_t best = 1;
  for (int64_t count : counts) {
    if (bytes / best <= kBestTileBytes || bytes / count < kMinTileBytes) break;
    best = count;
  }
  return best;
}

class TileBuilder : public ClusterBuilder {
 public:
  bool Start(const Step& last) override {
    if (!CanTile(last, 1)) return false;
    counts_ = Tiling::Counts(last.sizes, kMaxTileCount);
    llvm::erase_if(counts_, [&](int64_t count) { return !CanTile(last, count); });
    bytes_ = 0;
    readers_.clear();
    Add(last);
    return counts_.size() > 1;
  }

  bool TryAdd(const Step& step) override {
    const int64_t bytes = std::max(bytes_, SweptBytes(step));
    if (bytes <= 2 * kBestTileBytes || !CanTile(step, 1)) return false;
    const bool is_producer =
        llvm::any_of(step.writes, [&](Value value) { return readers_.count(value) != 0; });
    const auto shared = llvm::find_if(step.reads, [&](const Read& read) {
      return readers_.count(read.value) != 0 && read.value.byte_count() > 2 * kBestTileBytes;
    });
    if (!is_producer && shared == step.reads.end()) return false;

    Dims counts;
    llvm::copy_if(counts_, std::back_inserter(counts), [&](int64_t count) {
      if (!CanTile(step, count)) return false;
      if (!is_producer)
        return StaysInTile(step, *shared, count) && IsReadByTile(shared->value, count);
      return llvm::all_of(step.writes, [&](Value value) { return IsReadByTile(value, count); });
    });
    const int64_t count = BestCount(counts, bytes);
    // The tiles are the threads' tasks too, so a few must divide evenly between two.
    if (bytes / count > std::max(kMaxTileBytes, bytes / 16) || (count < 8 && count % 2 != 0))
      return false;
    counts_ = std::move(counts);
    Add(step);
    return true;
  }

  Step Finish(std::vector<Step> members, llvm::ArrayRef<Value> unshared) override {
    Step tiles = Union(members, unshared);
    tiles.kind = TiledStep{BestCount(counts_, bytes_), std::move(members), unshared};
    return tiles;
  }

 private:
  bool IsReadByTile(Value value, int64_t count) const {
    const auto readers = readers_.find(value);
    return readers == readers_.end() || llvm::all_of(readers->second, [&](const auto& reader) {
             return StaysInTile(*reader.first, *reader.second, count);
           });
  }

  void Add(const Step& step) {
    bytes_ = std::max(bytes_, SweptBytes(step));
    for (const Read& read : step.reads) readers_[read.value].emplace_back(&step, &read);
  }

  Dims counts_;  // Those that suit every member, ascending.
  int64_t bytes_ = 0;
  llvm::DenseMap<Value, llvm::SmallVector<std::pair<const Step*, const Read*>, 2>> readers_;
};

}  // namespace

std::vector<Step> GroupIntoTiles(std::vector<Step> steps, const Results& results) {
  TileBuilder builder;
  return Cluster(std::move(steps), results, builder);
}

}  // namespace hlo2cpp
