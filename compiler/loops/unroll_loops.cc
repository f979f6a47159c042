#include "compiler/loops/unroll_loops.h"

#include <utility>

#include "compiler/loops/clone.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMaxTrips = 4;  // The most that a vector store interleaves.
constexpr int64_t kMaxUnrolledOps = 400;

void UnrollIn(Kernel& kernel, Block& block, int64_t outer_trips) {
  for (size_t i = block.size(); i-- > 0;) {
    Op& op = *block[i];
    const bool is_loop = op.Is(Op::Kind::kFor);
    const int64_t trips = is_loop ? op.loop.max_trips() : outer_trips;
    const bool is_innermost = llvm::none_of(op.body, [](const auto& inner) {
      return inner->HasBody() && inner->loop.order != Loop::Order::kReduction;
    });
    UnrollIn(kernel, op.body, is_loop && op.loop.order != Loop::Order::kParallel ? 0 : trips);
    if (!is_loop || !op.loop.trips() || trips > kMaxTrips || !is_innermost ||
        (outer_trips <= trips && !HasLoop(op.body)) ||
        trips * CountOps(op.body) > kMaxUnrolledOps) {
      continue;
    }
    Block unrolled;
    OpBuilder builder(kernel, unrolled);
    Cloner cloner(builder);
    for (int64_t trip = 0; trip < trips; ++trip) cloner.CloneIteration(op, op.loop.begin + trip);
    Splice(block, i, std::move(unrolled));
  }
}

}  // namespace

void UnrollShortLoops(Kernel& kernel) { UnrollIn(kernel, kernel.body, 0); }

}  // namespace hlo2cpp
