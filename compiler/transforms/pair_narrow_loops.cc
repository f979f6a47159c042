#include "compiler/transforms/pair_narrow_loops.h"

#include <utility>

#include "compiler/ir/builder.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/vector/varying.h"

namespace hlo2cpp::ir {
namespace {

constexpr int64_t kMaxPairedOps = 200;

bool GainsFromPairs(const Op& loop) {
  if (!loop.Is<For>() || !loop.Get<For>().trips() || loop.Get<For>().is_copy ||
      loop.Get<For>().order == For::Order::kScan || CountOps(loop.body()) > kMaxPairedOps) {
    return false;
  }
  const Varying varying(loop);
  const int64_t pairs_per_vector = varying.lanes().cap;
  if (!varying.is_vectorizable() || *loop.Get<For>().trips() % (2 * pairs_per_vector) != 0)
    return false;
  bool streams = false;
  for (const auto& op : loop.body()) {
    if (!op->blocks.empty()) return false;
    if (op->buffer() == nullptr || !varying.Varies(op->index())) continue;
    const Buffer& array = *op->buffer();
    const bool is_overwritten = op->Is<Load>() && (array.is_written || array.may_overlap);
    const Index first = op->index().Substitute(loop.Get<For>().variable.id, loop.Get<For>().begin);
    if (array.type != ElementType::kBF16 || is_overwritten || varying.Stride(op->index()) != 1 ||
        first.constant() % 2 != 0) {
      return false;
    }
    streams = true;
  }
  return streams;
}

void PairIn(Function& kernel, Block& block) {
  for (size_t i = 0; i < block.size(); ++i) {
    Op& op = *block[i];
    for (Block& inner : op.blocks) PairIn(kernel, inner);
    if (!GainsFromPairs(op)) continue;
    Block paired;
    OpBuilder builder(kernel, paired);
    builder.For({0, *op.Get<For>().trips() / 2, op.Get<For>().order}, [&](const Index& pair) {
      Cloner cloner(builder);
      cloner.CloneIteration(op, op.Get<For>().begin + pair * 2);
      cloner.CloneIteration(op, op.Get<For>().begin + pair * 2 + 1);
    });
    Splice(block, i, std::move(paired));
  }
}

}  // namespace

void PairNarrowLoops(Function& kernel) { PairIn(kernel, kernel.body); }

}  // namespace hlo2cpp::ir
