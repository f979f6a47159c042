#include "compiler/loops/parallelize.h"

#include <algorithm>
#include <utility>

#include "compiler/loops/op_builder.h"

namespace hlo2cpp {
namespace {

using Kind = Op::Kind;

// Elements enough to fill cache lines, so that two threads seldom write to one.
constexpr int64_t kElementsPerPiece = 64;

int64_t IterationsPerPiece(const Op& op) {
  if (op.lanes)
    return std::max<int64_t>(int64_t{op.lanes.cap} * op.loop.unroll,
                             HasLoop(op.body) ? 1 : kElementsPerPiece);
  return HasLoop(op.body) && !op.loop.is_copy ? 1 : kElementsPerPiece;
}

int64_t PieceCount(const Op& op) {
  return op.Is(Kind::kFor) ? CeilDiv(op.loop.max_trips(), IterationsPerPiece(op)) : 1;
}

bool IsIndependent(const Kernel& kernel, const Op& op) {
  if (op.Is(Kind::kFor)) return op.loop.order == Loop::Order::kParallel && op.loop.trips();
  if (op.IsValue() && op.array >= 0)
    return !kernel.arrays[op.array].is_written && !kernel.arrays[op.array].may_overlap;
  return op.IsValue() || op.Is(Kind::kStore);
}

}  // namespace

void Parallelize(Kernel& kernel, int64_t task_count) {
  int64_t most_pieces = 1;
  for (const auto& op : kernel.body) {
    if (!IsIndependent(kernel, *op)) return;
    most_pieces = std::max(most_pieces, PieceCount(*op));
  }
  task_count = CeilDiv(most_pieces, CeilDiv(most_pieces, task_count));
  if (task_count < 2) return;
  kernel.task_count = task_count;
  const Index first = kernel.AddIndexParameter("first_task", {0, task_count - 1});
  const Index end = kernel.AddIndexParameter("end_task", {1, task_count});

  Block body = std::exchange(kernel.body, {});
  OpBuilder builder(kernel, kernel.body);
  for (auto& op : body) {
    if (PieceCount(*op) > 1) {
      Loop& loop = op->loop;
      const int64_t share = CeilDiv(PieceCount(*op), task_count) * IterationsPerPiece(*op);
      const Range bounds{loop.begin.constant(), loop.end.constant()};
      loop.begin = Clamp(first * share + bounds.min, bounds);
      loop.end = Clamp(end * share + bounds.min, bounds);
    } else if (!op->IsValue()) {
      builder.If(builder.InRange(first, {0, 0}), [] {});
      kernel.body.back()->body.push_back(std::move(op));
      continue;
    }
    kernel.body.push_back(std::move(op));
  }
}

}  // namespace hlo2cpp
