#include "compiler/transforms/plan_memory.h"

#include <algorithm>
#include <vector>

#include "compiler/transforms/live_blocks.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;

// Finds when the buffers of one function are live: from their Allocate until the end of the last
// statement beside it that uses them. So what a loop uses is live throughout that loop.
class Liveness {
 public:
  explicit Liveness(const Block& body) { Trace(body); }

  // Sets the offsets of the buffers of one storage, from `base` on, and returns their total size.
  int64_t Pack(Storage storage, int64_t base,
               llvm::DenseMap<const Buffer*, int64_t>& offsets) const {
    const auto lives = llvm::make_filter_range(
        lives_, [&](const Life& life) { return life.buffer->storage == storage; });
    std::vector<LiveBlock> blocks;
    for (const Life& life : lives)
      blocks.push_back({life.buffer->byte_count(), life.first, ends_[life.last_statement]});
    const int64_t bytes = PackBlocks(blocks, kAlignment);
    const LiveBlock* block = blocks.data();
    for (const Life& life : lives) offsets[life.buffer] = base + block++->offset;
    return bytes;
  }

 private:
  struct Life {
    const Buffer* buffer;
    size_t depth;  // Of the block that allocates it.
    int64_t first;
    int64_t last_statement;
  };

  int64_t now() const { return static_cast<int64_t>(ends_.size()); }

  void Trace(const Block& block) {
    int64_t start = now();  // Allocations in a row are all for one statement, and start together.
    for (const auto& op : block) {
      enclosing_.push_back(now());
      ends_.emplace_back();
      if (const auto* allocate = op->GetIf<Allocate>()) {
        places_[allocate->buffer] = lives_.size();
        lives_.push_back({allocate->buffer, enclosing_.size() - 1, start, 0});
      }
      ForEachField<const Buffer*>(*op, [&](const Buffer* buffer) {
        const auto place = places_.find(buffer);
        if (place != places_.end())
          lives_[place->second].last_statement = enclosing_[lives_[place->second].depth];
      });
      for (const Block& inner : op->blocks) Trace(inner);
      ends_[enclosing_.pop_back_val()] = now() - 1;
      if (!op->Is<Allocate>()) start = now();
    }
  }

  // Statements are known by the times at which they start.
  llvm::SmallVector<int64_t> enclosing_;
  std::vector<int64_t> ends_;
  std::vector<Life> lives_;
  llvm::DenseMap<const Buffer*, size_t> places_;
};

}  // namespace

void PlanMemory(Program& program) {
  llvm::DenseMap<const Buffer*, int64_t> offsets;
  // No function recurses, so each has a part of the arena to itself. Run reuses what Prepare had.
  int64_t used = 0;
  for (const auto& function : program.functions) {
    if (function->is_kernel()) continue;
    const Liveness liveness(function->body);
    used += liveness.Pack(Storage::kArena, used, offsets);
    program.arena_bytes = std::max(program.arena_bytes, used);
    program.worker_bytes =
        std::max(program.worker_bytes, liveness.Pack(Storage::kWorker, 0, offsets));
    if (function->is_entry()) used = 0;
  }
  for (Buffer& buffer : program.buffers) {
    if (buffer.storage == Storage::kArena || buffer.storage == Storage::kWorker)
      buffer.number = offsets.lookup(&buffer);
    if (buffer.storage != Storage::kInstance) continue;
    buffer.number = program.arena_bytes;
    program.arena_bytes += static_cast<int64_t>(llvm::alignTo(buffer.byte_count(), kAlignment));
  }
  program.is_planned = true;
}

}  // namespace hlo2cpp::ir
