#include "compiler/transforms/vector/hint_unrolling.h"

namespace hlo2cpp::ir {
namespace {

constexpr int64_t kMaxOps = 6;
// A longer loop streams from memory, which it does more slowly once it is unrolled.
constexpr int64_t kMaxVectors = 8;

void HintIn(Block& block, bool is_in_loop) {
  for (const auto& op : block) {
    if (auto* loop = op->GetIf<For>();
        loop != nullptr && is_in_loop && op->lanes && !loop->is_partial) {
      loop->hints_unrolling = loop->trips() > op->lanes.cap * loop->vectors &&
                              loop->trips() <= op->lanes.cap * kMaxVectors &&
                              !HasLoop(op->body()) && CountOps(op->body()) <= kMaxOps;
    }
    for (Block& inner : op->blocks) HintIn(inner, is_in_loop || op->Is<For>());
  }
}

}  // namespace

void HintUnrolling(Function& kernel) { HintIn(kernel.body, /*is_in_loop=*/false); }

}  // namespace hlo2cpp::ir
