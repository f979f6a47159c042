#include "compiler/transforms/vector/hints.h"

#include "compiler/cost/cost_model.h"

namespace hlo2cpp::ir {
namespace {

// With more, the loop's own add and branch issue in slots that would be idle.
constexpr int64_t kMaxOps = 3 * kOpsPerCycle;
// A whole row then fits what the core looks ahead. A longer one streams no faster when unrolled.
constexpr int64_t kMaxVectors = kLookAheadOps / (kMaxOps + 2);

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

void AddHints(Function& kernel) {
  HintIn(kernel.body, /*is_in_loop=*/false);
  Walk(kernel.body, [&](const Op& loop) {
    if (!loop.Is<For>() || loop.Get<For>().vectors == 1) return;
    Walk(loop.body(), [&](const Op& op) {
      kernel.hints_interleaving |= op.lanes && op.opcode() && IsMathFunction(*op.opcode());
    });
  });
}

}  // namespace hlo2cpp::ir
