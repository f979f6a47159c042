// Gives blocks of memory their offsets from the times at which they are live.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_MEMORY_LIVE_BLOCKS_H_
#define HLO2CPP_COMPILER_TRANSFORMS_MEMORY_LIVE_BLOCKS_H_

#include <cstdint>

#include "llvm/ADT/ArrayRef.h"

namespace hlo2cpp {

struct LiveBlock {
  int64_t bytes;
  int64_t first;  // Both times are included.
  int64_t last;
  int64_t offset = 0;
};

// Sets offsets that are multiples of `alignment`, such that blocks that are live at once do not
// overlap, and returns the total size.
int64_t PackBlocks(llvm::MutableArrayRef<LiveBlock> blocks, int64_t alignment);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_TRANSFORMS_MEMORY_LIVE_BLOCKS_H_
