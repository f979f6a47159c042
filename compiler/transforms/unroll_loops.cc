#include "compiler/transforms/unroll_loops.h"

#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {
namespace {

constexpr int64_t kNarrowestVectorBytes = 16;

bool AnyAccess(const Op& loop, llvm::function_ref<bool(const Op&)> holds) {
  bool any = false;
  Walk(loop.body(), [&](const Op& op) { any |= op.access() != nullptr && holds(op); });
  return any;
}

// Whether the loop's trips could be the members of a group, and would not fill a vector themselves.
bool IsShort(const Op& loop) {
  const int64_t trips = loop.Get<For>().trips().value_or(0);
  const auto fills_vector = [&](const Op& op) {
    return trips * ByteWidth(op.buffer()->type) >= kNarrowestVectorBytes;
  };
  return trips > 0 && trips * CountOps(loop.body()) <= kMaxUnrolledCodeSize &&
         (trips <= 4 || (IsGroupSize(trips) && !AnyAccess(loop, fills_vector)));
}

// A short loop that picks a member of each group that the long loop within it goes through, such as
// one colour of each pixel, moves inside. The groups are then read once.
void SinkOverGroups(Op& outer) {
  if (outer.body().size() != 1 || !outer.body()[0]->Is<For>() || !IsShort(outer)) return;
  Op& inner = *outer.body()[0];
  For& members = outer.Get<For>();
  For& groups = inner.Get<For>();
  const auto picks = [&](const Op& op) {
    return op.index().Stride(members.variable.id) == 1 &&
           op.index().Stride(groups.variable.id) == members.trips();
  };
  if (members.order == For::Order::kParallel && groups.order == For::Order::kParallel &&
      groups.has_constant_bounds() && groups.max_trips() >= kVectorLanes &&
      !HasLoop(inner.body()) && AnyAccess(inner, picks))
    std::swap(members, groups);
}

void UnrollIn(Function& kernel, Block& block, int64_t outer_trips) {
  for (size_t i = block.size(); i-- > 0;) {
    Op& op = *block[i];
    if (op.blocks.empty()) continue;
    const bool is_loop = op.Is<For>();
    if (is_loop) SinkOverGroups(op);
    const int64_t trips = is_loop ? op.Get<For>().max_trips() : outer_trips;
    const bool is_innermost = llvm::none_of(op.body(), [](const std::unique_ptr<Op>& inner) {
      return inner->Is<For>() ? inner->Get<For>().order != For::Order::kReduction
                              : !inner->blocks.empty();
    });
    const bool is_parallel = !is_loop || op.Get<For>().order == For::Order::kParallel;
    for (Block& inner : op.blocks) UnrollIn(kernel, inner, is_parallel ? trips : 0);
    if (!is_loop || !is_innermost || !IsShort(op) || (outer_trips <= trips && !HasLoop(op.body())))
      continue;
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
