#include "compiler/transforms/parallelize.h"

#include <algorithm>
#include <utility>

#include "compiler/cost/machine.h"
#include "compiler/ir/builder.h"

namespace hlo2cpp::ir {
namespace {

// Elements enough to fill cache lines, so that two threads seldom write to one.
constexpr int64_t kElementsPerPiece = kCacheLineBytes;

int64_t IterationsPerPiece(const Op& op) {
  if (op.lanes)
    return std::max<int64_t>(int64_t{op.lanes.cap} * op.Get<For>().vectors,
                             HasLoop(op.body()) ? 1 : kElementsPerPiece);
  return HasLoop(op.body()) && !op.Get<For>().is_copy ? 1 : kElementsPerPiece;
}

int64_t PieceCount(const Op& op) {
  return op.Is<For>() ? CeilDiv(op.Get<For>().max_trips(), IterationsPerPiece(op)) : 1;
}

bool IsIndependent(const Op& op) {
  if (op.Is<For>())
    return op.Get<For>().order == For::Order::kParallel && op.Get<For>().has_constant_bounds();
  if (op.IsValue() && op.buffer() != nullptr) return !op.buffer()->may_change();
  return op.IsValue() || op.Is<Store>();
}

// Returns the number of tasks. They are cut for the bounds, and smaller sizes run fewer of them.
Extent CutIntoTasks(Function& kernel) {
  int64_t most_pieces = 1;
  for (const auto& op : kernel.body) {
    if (!IsIndependent(*op)) return 1;
    most_pieces = std::max(most_pieces, PieceCount(*op));
  }
  const int64_t task_count = CeilDiv(most_pieces, CeilDiv(most_pieces, kernel.wanted_tasks));
  if (task_count < 2) return 1;
  const Index first = kernel.AddIndexParameter("first_task", {0, task_count - 1});
  const Index end = kernel.AddIndexParameter("end_task", {1, task_count});

  Extent needed = 1;
  Block body = std::exchange(kernel.body, {});
  OpBuilder builder(kernel, kernel.body);
  for (auto& op : body) {
    if (PieceCount(*op) > 1) {
      For& loop = op->Get<For>();
      const int64_t share = CeilDiv(PieceCount(*op), task_count) * IterationsPerPiece(*op);
      const Bounds bounds{loop.begin.constant(), loop.end.constant()};
      needed = Max(needed, CeilDiv(bounds.max - bounds.min, share));
      loop.begin = Clamp(first * share + bounds.min, bounds);
      loop.end = Clamp(end * share + bounds.min, bounds);
    } else if (!op->IsValue()) {
      builder.If(builder.InRange(first, {0, 0}), [] {});
      kernel.body.back()->body().push_back(std::move(op));
      continue;
    }
    kernel.body.push_back(std::move(op));
  }
  return needed.max() > 1 ? needed : task_count;
}

void ParallelizeIn(Function& caller, Block& block) {
  for (auto& op : block) {
    for (Block& inner : op->blocks) ParallelizeIn(caller, inner);
    auto* call = op->GetIf<Call>();
    const Extent task_count =
        call != nullptr && call->callee->wanted_tasks > 1 ? CutIntoTasks(*call->callee) : 1;
    if (task_count == 1) continue;
    Block replacement;
    OpBuilder builder(caller, replacement);
    Op* loop = builder.ParallelFor(task_count, call->callee->threshold,
                                   [&](const Index& first, const Index& end) {
                                     call->indices.insert(call->indices.end(), {first, end});
                                     builder.Add({std::move(*call)});
                                   });
    loop->record = op->record;
    op = std::move(replacement.front());
  }
}

}  // namespace

void Parallelize(Program& program) {
  for (const auto& function : program.functions) {
    if (!function->is_kernel()) ParallelizeIn(*function, function->body);
  }
}

}  // namespace hlo2cpp::ir
