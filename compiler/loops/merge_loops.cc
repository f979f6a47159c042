#include "compiler/loops/merge_loops.h"

#include <utility>

#include "compiler/loops/clone.h"

namespace hlo2cpp {
namespace {

// Whether the two variables appear only as outer * trips + inner.
bool AdvanceTogether(const Loop& outer, const Loop& inner, const Block& body) {
  bool together = true;
  Walk(body, [&](const Op& op) {
    const std::optional<int64_t> outer_stride = op.index.Stride(outer.variable);
    const std::optional<int64_t> inner_stride = op.index.Stride(inner.variable);
    together &= outer_stride && inner_stride && *outer_stride == *inner_stride * *inner.trips();
  });
  return together;
}

void MergeIn(Kernel& kernel, Block& block) {
  for (size_t i = 0; i < block.size(); ++i) {
    Op& outer = *block[i];
    MergeIn(kernel, outer.body);
    if (!outer.Is(Op::Kind::kFor) || outer.body.size() != 1 || !outer.body[0]->Is(Op::Kind::kFor))
      continue;
    const Op& inner = *outer.body[0];
    if (!outer.loop.trips() || !inner.loop.trips() || outer.loop.order != inner.loop.order ||
        !AdvanceTogether(outer.loop, inner.loop, inner.body)) {
      continue;
    }
    Loop merged = inner.loop;
    merged.end = merged.begin + *outer.loop.trips() * *inner.loop.trips();
    Block replacement;
    OpBuilder builder(kernel, replacement);
    Cloner cloner(builder);
    cloner.Replace(outer.loop.variable, outer.loop.begin);
    builder.For(merged, [&](const Index& index) { cloner.CloneIteration(inner, index); });
    Splice(block, i, std::move(replacement));
  }
}

}  // namespace

void MergeLoops(Kernel& kernel) { MergeIn(kernel, kernel.body); }

}  // namespace hlo2cpp
