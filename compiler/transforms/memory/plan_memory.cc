#include "compiler/transforms/memory/plan_memory.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/transforms/memory/live_blocks.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp::ir {
namespace {

using Storage = Buffer::Storage;

// The part of the arena that holds a function's buffers. A subroutine that has only one caller has
// its frame within that caller's, from its first call to its last.
struct Frame {
  llvm::SmallPtrSet<const Function*, 1> callers;
  int64_t bytes = 0;
  int64_t offset = 0;
};
using NestedFrame = std::pair<const Function*, Frame*>;
using Offsets = llvm::DenseMap<const Buffer*, int64_t>;

// Finds when the buffers of one function are live: from their Allocate until the end of the last
// statement beside it that uses them. So what a loop uses is live throughout that loop.
class Liveness {
 public:
  explicit Liveness(const Block& body) { Trace(body); }

  // Sets the offsets of the buffers of one storage, and of the frames that are `nested`. Returns
  // their total size.
  int64_t Pack(Storage storage, Offsets& offsets, llvm::ArrayRef<NestedFrame> nested = {}) const {
    const auto lives = llvm::make_filter_range(
        lives_, [&](const Life& life) { return life.buffer->storage == storage; });
    std::vector<LiveBlock> blocks;
    for (const Life& life : lives)
      blocks.push_back({life.buffer->byte_count(), life.first, ends_[life.last_statement]});
    for (const auto& [callee, frame] : nested) {
      const auto [first, last] = calls_.lookup(callee);
      blocks.push_back({frame->bytes, first, last});
    }
    const int64_t bytes = PackBlocks(blocks, kAlignment);
    const LiveBlock* block = blocks.data();
    for (const Life& life : lives) offsets[life.buffer] = block++->offset;
    for (const auto& [callee, frame] : nested) frame->offset = block++->offset;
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
      if (const auto* call = op->GetIf<Call>())
        calls_.try_emplace(call->callee, enclosing_.back(), 0).first->second.second =
            enclosing_.back();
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
  llvm::DenseMap<const Function*, std::pair<int64_t, int64_t>> calls_;  // The first and the last.
};

}  // namespace

void PlanMemory(Program& program) {
  std::unordered_map<const Function*, Frame> frames;
  std::vector<const Function*> functions;
  for (const auto& function : program.functions) {
    if (function->is_kernel()) continue;
    functions.push_back(function.get());
    Walk(function->body, [&](const Op& op) {
      if (op.Is<Call>()) frames[op.Get<Call>().callee].callers.insert(function.get());
    });
  }

  Offsets offsets;
  std::unordered_map<const Function*, std::vector<NestedFrame>> nested_frames;
  int64_t used = 0;  // By the frames that no other holds. Run reuses what Prepare had.
  for (const Function* function : functions) {
    const Liveness liveness(function->body);
    program.worker_bytes = std::max(program.worker_bytes, liveness.Pack(Storage::kWorker, offsets));
    Frame& frame = frames[function];
    frame.bytes = liveness.Pack(Storage::kArena, offsets, nested_frames[function]);
    if (frame.callers.size() == 1) {
      nested_frames[*frame.callers.begin()].emplace_back(function, &frame);
      continue;
    }
    frame.offset = used;
    program.arena_bytes = std::max(program.arena_bytes, used += frame.bytes);
    if (function->is_entry()) used = 0;
  }
  for (const Function* function : llvm::reverse(functions)) {
    const int64_t start = frames[function].offset;
    for (const auto& [callee, frame] : nested_frames[function]) frame->offset += start;
    Walk(function->body, [&](const Op& op) {
      if (op.Is<Allocate>() && op.Get<Allocate>().buffer->storage == Storage::kArena)
        offsets[op.Get<Allocate>().buffer] += start;
    });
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
