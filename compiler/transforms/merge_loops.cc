#include "compiler/transforms/merge_loops.h"

#include <utility>

#include "compiler/ir/clone.h"

namespace hlo2cpp::ir {
namespace {

// Whether the two variables appear only as outer * trips + inner.
bool AdvanceTogether(const For& outer, const For& inner, const Block& body) {
  bool together = true;
  Walk(body, [&](const Op& op) {
    const Index index = op.index();
    const std::optional<Extent> outer_stride = index.Stride(outer.variable.id);
    const std::optional<Extent> inner_stride = index.Stride(inner.variable.id);
    together &=
        outer_stride && inner_stride && *outer_stride == *inner_stride * inner.length().constant();
  });
  return together;
}

void MergeIn(Function& kernel, Block& block) {
  for (size_t i = 0; i < block.size(); ++i) {
    Op& op = *block[i];
    for (Block& nested : op.blocks) MergeIn(kernel, nested);
    if (!op.Is<For>() || op.body().size() != 1 || !op.body()[0]->Is<For>()) continue;
    const Op& nested = *op.body()[0];
    const For& outer = op.Get<For>();
    const For& inner = nested.Get<For>();
    if (!outer.goes_forward() || !inner.has_constant_bounds() || outer.order != inner.order ||
        !AdvanceTogether(outer, inner, nested.body()))
      continue;
    const Extent trips = inner.length().constant();
    For merged = inner;
    merged.begin = outer.begin * trips;
    merged.end = outer.end * trips;
    merged.limit.reset();
    if (!outer.trips()) {
      merged.multiple = outer.multiple * trips.common_factor();
      merged.limit = (outer.bounds().max + 1) * trips;
    }
    Block replacement;
    OpBuilder builder(kernel, replacement);
    builder.For(merged, [&](const Index& index) {
      // The quotient and the remainder cancel in every offset.
      Cloner cloner(builder);
      cloner.Set(outer.variable.id, FloorDiv(index, trips));
      cloner.CloneIteration(nested, inner.begin + Mod(index, trips));
    });
    Splice(block, i, std::move(replacement));
  }
}

}  // namespace

void MergeLoops(Function& kernel) { MergeIn(kernel, kernel.body); }

}  // namespace hlo2cpp::ir
