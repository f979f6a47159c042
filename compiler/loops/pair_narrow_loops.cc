#include "compiler/loops/pair_narrow_loops.h"

#include <utility>

#include "compiler/loops/clone.h"
#include "compiler/loops/op_builder.h"
#include "compiler/loops/varying.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

constexpr int64_t kMaxPairedOps = 200;

bool GainsFromPairs(const Kernel& kernel, const Op& loop) {
  if (!loop.Is(Kind::kFor) || !loop.loop.trips() || loop.loop.is_copy ||
      loop.loop.order == Loop::Order::kScan || CountOps(loop.body) > kMaxPairedOps) {
    return false;
  }
  const Varying varying(kernel, loop);
  const int64_t pairs_per_vector = varying.lanes().cap;
  if (!varying.is_vectorizable() || *loop.loop.trips() % (2 * pairs_per_vector) != 0) return false;
  bool streams = false;
  for (const auto& op : loop.body) {
    if (op->HasBody()) return false;
    if (op->array < 0 || !varying.Varies(op->index)) continue;
    const Array& array = kernel.arrays[op->array];
    const bool is_overwritten = op->Is(Kind::kLoad) && (array.is_written || array.may_overlap);
    const Index first = op->index.Substitute(loop.loop.variable, loop.loop.begin);
    if (array.type != ElementType::kBF16 || is_overwritten || varying.Stride(op->index) != 1 ||
        first.constant() % 2 != 0) {
      return false;
    }
    streams = true;
  }
  return streams;
}

void PairIn(Kernel& kernel, Block& block) {
  for (size_t i = 0; i < block.size(); ++i) {
    Op& op = *block[i];
    PairIn(kernel, op.body);
    if (!GainsFromPairs(kernel, op)) continue;
    Block paired;
    OpBuilder builder(kernel, paired);
    builder.For({0, 0, *op.loop.trips() / 2, op.loop.order}, [&](const Index& pair) {
      Cloner cloner(builder);
      cloner.CloneIteration(op, op.loop.begin + pair * 2);
      cloner.CloneIteration(op, op.loop.begin + pair * 2 + 1);
    });
    Splice(block, i, std::move(paired));
  }
}

}  // namespace

void PairNarrowLoops(Kernel& kernel) { PairIn(kernel, kernel.body); }

}  // namespace hlo2cpp
