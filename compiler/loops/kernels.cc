#include "compiler/loops/kernels.h"

#include <algorithm>

#include "compiler/loops/block_long_sums.h"
#include "compiler/loops/clean_up.h"
#include "compiler/loops/find_copies.h"
#include "compiler/loops/fuse_reductions.h"
#include "compiler/loops/hoist_invariants.h"
#include "compiler/loops/lower.h"
#include "compiler/loops/merge_loops.h"
#include "compiler/loops/pair_narrow_loops.h"
#include "compiler/loops/parallelize.h"
#include "compiler/loops/split_loops.h"
#include "compiler/loops/unroll_loops.h"
#include "compiler/loops/vectorize.h"
#include "compiler/schedule/limits.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kAlwaysInlinedOps = 8;

Kernel Transformed(Kernel kernel, int64_t task_count) {
  RemoveDeadOps(kernel.body, kernel.result);
  if (HasLoop(kernel.body)) {
    MergeLoops(kernel);  // First, so that there are fewer loops to split.
    SplitLoops(kernel);
    MergeLoops(kernel);  // Conditions kept these apart.
    UnrollShortLoops(kernel);
    FuseReductions(kernel);  // Also those that unrolling has repeated.
    Simplify(kernel);
    HoistInvariants(kernel);  // Not before merging, which wants nothing between the loops.
    FindCopies(kernel);
    PairNarrowLoops(kernel);
    Vectorize(kernel);
    HoistInvariants(kernel);
    BlockLongSums(kernel);
    Parallelize(kernel, task_count);  // Last, since the other transforms want constant bounds.
  }
  RemoveUnusedParameters(kernel);
  return kernel;
}

}  // namespace

Kernel BuildKernel(const Program& program, const Step& step, int64_t tile_count) {
  return Transformed(LowerStep(program, step, tile_count), tile_count > 1 ? 1 : TaskCount(step));
}

Kernel BuildEpilogue(const Program& program, const Step& product) {
  return Transformed(LowerEpilogue(program, product), 1);
}

Kernel BuildComparator(const Program& program, const Step& sort) {
  return Transformed(LowerComparator(program, sort), 1);
}

int64_t TaskCount(const Step& step) {
  return static_cast<int64_t>(std::clamp(step.work / kTaskWork, 1.0, double{kMaxTasks}));
}

bool ShouldInline(const Kernel& kernel, bool is_in_loop) {
  if (HasLoop(kernel.body)) return false;
  return is_in_loop || kernel.result != nullptr || CountOps(kernel.body) <= kAlwaysInlinedOps;
}

}  // namespace hlo2cpp
