#include "compiler/transforms/pair_narrow_loops.h"

#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {
namespace {

// How many of the loop's trips fill whole vectors with pairs, or 0 if it would not gain.
Extent TripsInPairs(const Op& loop) {
  if (!loop.Is<For>() || !loop.Get<For>().has_constant_bounds() || loop.Get<For>().is_copy ||
      loop.Get<For>().order == For::Order::kScan ||
      2 * CountOps(loop.body()) > kMaxUnrolledCodeSize) {
    return 0;
  }
  const Varying varying(loop);
  if (!varying.is_vectorizable()) return 0;
  bool streams = false;
  for (const auto& op : loop.body()) {
    if (!op->blocks.empty()) return 0;
    if (op->buffer() == nullptr || !varying.Varies(op->index())) continue;
    const Buffer& array = *op->buffer();
    const bool is_overwritten = op->Is<Load>() && array.may_change();
    const Index first = op->index().Substitute(loop.Get<For>().variable.id, loop.Get<For>().begin);
    if (array.type != ElementType::kBF16 || is_overwritten || varying.Stride(op->index()) != 1 ||
        !IsMultiple(first.constant(), 2)) {
      return 0;
    }
    streams = true;
  }
  const Extent trips = loop.Get<For>().length().constant();
  return streams ? trips - Mod(trips, 2 * kVectorLanes) : 0;
}

void PairIn(Function& kernel, Block& block) {
  for (size_t i = block.size(); i-- > 0;) {
    Op& op = *block[i];
    for (Block& inner : op.blocks) PairIn(kernel, inner);
    const Extent trips = TripsInPairs(op);
    if (trips == 0) continue;
    Block paired;
    OpBuilder builder(kernel, paired);
    builder.For({0, FloorDiv(trips, 2), op.Get<For>().order}, [&](const Index& pair) {
      Cloner cloner(builder);
      cloner.CloneIteration(op, op.Get<For>().begin + pair * 2);
      cloner.CloneIteration(op, op.Get<For>().begin + pair * 2 + 1);
    });
    For rest = op.Get<For>();
    rest.begin = rest.begin + trips;
    rest.multiple = 1;
    if (rest.length() != 0)
      builder.For(rest, [&](const Index& index) { Cloner(builder).CloneIteration(op, index); });
    Splice(block, i, std::move(paired));
  }
}

}  // namespace

void PairNarrowLoops(Function& kernel) { PairIn(kernel, kernel.body); }

}  // namespace hlo2cpp::ir
