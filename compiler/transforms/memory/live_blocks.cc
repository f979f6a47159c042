#include "compiler/transforms/memory/live_blocks.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

// A best-fit allocator whose memory grows at the top.
class Heap {
 public:
  int64_t size() const { return size_; }

  int64_t Allocate(int64_t bytes) {
    const auto fit = by_size_.lower_bound({bytes, 0});
    if (fit != by_size_.end()) {
      const auto [gap, offset] = *fit;
      Remove(offset);
      if (gap > bytes) Insert(offset + bytes, gap - bytes);
      return offset;
    }
    const int64_t offset = TakeGapEndingAt(size_);
    size_ = offset + bytes;
    return offset;
  }

  void Free(int64_t offset, int64_t bytes) {
    int64_t end = offset + bytes;
    if (gaps_.count(end) != 0) end += Remove(end);
    offset = TakeGapEndingAt(offset);
    Insert(offset, end - offset);
  }

 private:
  // Returns where that gap starts; `end` if there is none.
  int64_t TakeGapEndingAt(int64_t end) {
    const auto after = gaps_.lower_bound(end);
    if (after == gaps_.begin()) return end;
    const auto [offset, bytes] = *std::prev(after);
    return offset + bytes == end ? end - Remove(offset) : end;
  }

  void Insert(int64_t offset, int64_t bytes) {
    gaps_[offset] = bytes;
    by_size_.emplace(bytes, offset);
  }

  int64_t Remove(int64_t offset) {
    const int64_t bytes = gaps_.extract(offset).mapped();
    by_size_.erase({bytes, offset});
    return bytes;
  }

  std::map<int64_t, int64_t> gaps_;
  std::set<std::pair<int64_t, int64_t>> by_size_;
  int64_t size_ = 0;
};

}  // namespace

int64_t PackBlocks(llvm::MutableArrayRef<LiveBlock> blocks, int64_t alignment) {
  // At one time, blocks start before any end, and the largest go first.
  std::vector<std::tuple<int64_t, bool, int64_t, size_t>> events;
  for (size_t i = 0; i < blocks.size(); ++i) {
    const auto bytes = static_cast<int64_t>(llvm::alignTo(blocks[i].bytes, alignment));
    if (bytes == 0) continue;
    events.emplace_back(blocks[i].first, false, -bytes, i);
    events.emplace_back(blocks[i].last, true, -bytes, i);
  }
  std::sort(events.begin(), events.end());
  Heap heap;
  for (const auto& [time, ends, negated_bytes, i] : events) {
    if (ends) {
      heap.Free(blocks[i].offset, -negated_bytes);
    } else {
      blocks[i].offset = heap.Allocate(-negated_bytes);
    }
  }
  return heap.size();
}

}  // namespace hlo2cpp
