#include "compiler/transforms/unroll_loops.h"

#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {
namespace {

void UnrollIn(Function& kernel, Block& block, int64_t outer_trips) {
  for (size_t i = block.size(); i-- > 0;) {
    Op& op = *block[i];
    if (op.blocks.empty()) continue;
    const bool is_loop = op.Is<For>();
    const int64_t trips = is_loop ? op.Get<For>().max_trips() : outer_trips;
    const bool is_innermost = llvm::none_of(op.body(), [](const std::unique_ptr<Op>& inner) {
      return inner->Is<For>() ? inner->Get<For>().order != For::Order::kReduction
                              : !inner->blocks.empty();
    });
    const bool is_parallel = !is_loop || op.Get<For>().order == For::Order::kParallel;
    for (Block& inner : op.blocks) UnrollIn(kernel, inner, is_parallel ? trips : 0);
    if (!is_loop || !op.Get<For>().trips() || trips > kMaxGroupSize || !is_innermost ||
        (outer_trips <= trips && !HasLoop(op.body())) ||
        trips * CountOps(op.body()) > kMaxUnrolledCodeSize) {
      continue;
    }
    Block unrolled;
    OpBuilder builder(kernel, unrolled);
    Cloner cloner(builder);
    for (int64_t trip = 0; trip < trips; ++trip)
      cloner.CloneIteration(op, op.Get<For>().begin + trip);
    Splice(block, i, std::move(unrolled));
  }
}

}  // namespace

void UnrollShortLoops(Function& kernel) { UnrollIn(kernel, kernel.body, 0); }

}  // namespace hlo2cpp::ir
