#include "compiler/transforms/memory/live_blocks.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace hlo2cpp {
namespace {

TEST(PackBlocks, BlocksThatAreLiveAtOnceNeverOverlap) {
  std::mt19937 random(1);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  for (int round = 0; round < 300; ++round) {
    std::vector<LiveBlock> blocks(1 + below(30));
    for (LiveBlock& block : blocks) {
      block = {1 + below(700), below(20), 0};
      block.last = block.first + below(6);
    }
    const int64_t total = PackBlocks(blocks, 64);
    for (const LiveBlock& a : blocks) {
      ASSERT_TRUE(a.offset >= 0 && a.offset % 64 == 0 && a.offset + a.bytes <= total);
      for (const LiveBlock& b : blocks) {
        if (&a == &b || a.last < b.first || b.last < a.first) continue;
        ASSERT_TRUE(a.offset + a.bytes <= b.offset || b.offset + b.bytes <= a.offset) << round;
      }
    }
  }
}

TEST(PackBlocks, NeighbouringGapsJoin) {
  LiveBlock blocks[] = {{64, 0, 1}, {64, 0, 2}, {64, 0, 1}, {0, 0, 3}, {192, 3, 3}};
  EXPECT_EQ(PackBlocks(blocks, 64), 192);
}

}  // namespace
}  // namespace hlo2cpp
