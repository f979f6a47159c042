#include "compiler/transforms/pipeline.h"

#include <utility>
#include <vector>

#include "compiler/transforms/block_long_sums.h"
#include "compiler/transforms/choose_layouts.h"
#include "compiler/transforms/clean_up.h"
#include "compiler/transforms/find_copies.h"
#include "compiler/transforms/flatten_accesses.h"
#include "compiler/transforms/fuse_reductions.h"
#include "compiler/transforms/hoist_invariants.h"
#include "compiler/transforms/inline_kernels.h"
#include "compiler/transforms/instrument.h"
#include "compiler/transforms/memory/plan_memory.h"
#include "compiler/transforms/merge_loops.h"
#include "compiler/transforms/outline.h"
#include "compiler/transforms/pair_narrow_loops.h"
#include "compiler/transforms/parallelize.h"
#include "compiler/transforms/share_kernels.h"
#include "compiler/transforms/spill_arguments.h"
#include "compiler/transforms/split_loops.h"
#include "compiler/transforms/unread_buffers.h"
#include "compiler/transforms/unroll_loops.h"
#include "compiler/transforms/unused_parameters.h"
#include "compiler/transforms/vector/half_precision.h"
#include "compiler/transforms/vector/hints.h"
#include "compiler/transforms/vector/vectorize.h"

namespace hlo2cpp::ir {
namespace {

// Those that shape scalar loops for the vectoriser.
constexpr std::pair<llvm::StringLiteral, void (*)(Function&)> kLoopTransforms[] = {
    {"merge-loops", MergeLoops},  // First, so that there are fewer loops to split.
    {"split-loops", SplitLoops},
    {"merge-loops", MergeLoops},  // Conditions kept these apart.
    {"unroll-short-loops", UnrollShortLoops},
    {"fuse-reductions", FuseReductions},  // Also those that unrolling has repeated.
    {"simplify", Simplify},
    {"hoist-invariants", HoistInvariants},  // Merging wants nothing between the loops.
};

// Adds the notes that transforms have left on each kernel to its record, for reports.
void RecordNotes(Program& program) {
  for (const auto& function : program.functions) {
    Walk(function->body, [&](const Op& statement) {
      if (statement.record == nullptr) return;
      std::vector<std::string>& notes = program.kernels[statement.record->number].notes;
      Walk(statement, [&](const Op& op) {
        if (const auto* call = op.GetIf<Call>()) llvm::append_range(notes, call->callee->notes);
      });
    });
  }
}

}  // namespace

void Transform(Program& program, const TransformOptions& options,
               const StageObserver& after_stage) {
  const auto run = [&](llvm::StringRef stage, void (*transform)(Program&)) {
    transform(program);
    after_stage(stage, program);
  };
  std::vector<Function*> kernels;
  const auto run_on_kernels = [&](llvm::StringRef stage, void (*transform)(Function&)) {
    for (Function* kernel : kernels) transform(*kernel);
    after_stage(stage, program);
  };
  for (const auto& function : program.functions) {
    if (function->is_kernel()) kernels.push_back(function.get());
  }
  run_on_kernels("dead-ops", [](Function& kernel) { RemoveDeadOps(kernel.body); });
  llvm::erase_if(kernels, [](const Function* kernel) { return !HasLoop(kernel->body); });

  if (!options.probe) {  // Probes show arrays as the graph has them.
    ChooseLayouts(program, [](Function& kernel) {
      for (const auto& [stage, transform] : kLoopTransforms) transform(kernel);
    });
    after_stage("choose-layouts", program);
  }
  for (const auto& [stage, transform] : kLoopTransforms) run_on_kernels(stage, transform);
  run_on_kernels("find-copies", FindCopies);
  if (!options.one_lane) run_on_kernels("pair-narrow-loops", PairNarrowLoops);
  run_on_kernels("vectorize", options.one_lane ? VectorizeForOneLane : Vectorize);
  RecordNotes(program);
  run_on_kernels("half-conversions", UseHalfConversions);
  if (!options.one_lane) run_on_kernels("add-hints", AddHints);
  run_on_kernels("hoist-invariants", HoistInvariants);
  run_on_kernels("block-long-sums", BlockLongSums);
  run("parallelize", Parallelize);         // The transforms above want constant bounds.
  run("choose-inlining", ChooseInlining);  // While copies still count as loops.
  run_on_kernels("replace-copy-loops", ReplaceCopyLoops);
  if (options.profile) run("add-profiling", AddProfiling);
  if (options.probe) run("add-probes", AddProbes);

  run("flatten-accesses", FlattenAccesses);
  run("unused-parameters", RemoveUnusedParameters);
  run("share-kernels", ShareKernels);  // Arrays of different shapes may now look alike.
  run("outline-repeats", OutlineRepeats);
  run("expand-small-kernels", ExpandSmallKernels);
  run("unread-buffers", RemoveUnreadBuffers);
  run("spill-arguments", SpillArguments);
  run("plan-memory", PlanMemory);
}

}  // namespace hlo2cpp::ir
