#include "compiler/passes/pipeline.h"

#include <optional>
#include <string>

#include "compiler/hlo/verify/verifier.h"
#include "compiler/passes/analysis/core_form.h"
#include "compiler/passes/analysis/double_arithmetic.h"
#include "compiler/passes/normalize/barriers.h"
#include "compiler/passes/normalize/canonicalize_sorts.h"
#include "compiler/passes/normalize/conditionals_to_selects.h"
#include "compiler/passes/normalize/drop_callbacks.h"
#include "compiler/passes/normalize/empty_arrays.h"
#include "compiler/passes/normalize/expand_bitcasts.h"
#include "compiler/passes/normalize/expand_collectives.h"
#include "compiler/passes/normalize/expand_ops.h"
#include "compiler/passes/normalize/flatten_tuples.h"
#include "compiler/passes/normalize/inline_calls.h"
#include "compiler/passes/normalize/name_values.h"
#include "compiler/passes/normalize/order_effects.h"
#include "compiler/passes/normalize/refuse_unsupported.h"
#include "compiler/passes/normalize/split_argmax.h"
#include "compiler/passes/normalize/split_complex.h"
#include "compiler/passes/normalize/widen_scales.h"
#include "compiler/passes/optimize/banded_products.h"
#include "compiler/passes/optimize/common_subexpressions.h"
#include "compiler/passes/optimize/convolution_taps.h"
#include "compiler/passes/optimize/dead_state.h"
#include "compiler/passes/optimize/features_last.h"
#include "compiler/passes/optimize/fold_batch_norms.h"
#include "compiler/passes/optimize/fold_into_dots.h"
#include "compiler/passes/optimize/fold_ranges.h"
#include "compiler/passes/optimize/fuse_multiply_adds.h"
#include "compiler/passes/optimize/hoist_invariants.h"
#include "compiler/passes/optimize/invert_comparisons.h"
#include "compiler/passes/optimize/lookup_products.h"
#include "compiler/passes/optimize/merge_concatenates.h"
#include "compiler/passes/optimize/multiply_by_reciprocals.h"
#include "compiler/passes/optimize/narrow_indices.h"
#include "compiler/passes/optimize/one_hot_products.h"
#include "compiler/passes/optimize/overlap_transfers.h"
#include "compiler/passes/optimize/pointwise_convolutions.h"
#include "compiler/passes/optimize/simplify.h"
#include "compiler/passes/optimize/sink_arguments.h"
#include "compiler/passes/optimize/swap_convolutions.h"
#include "compiler/passes/optimize/unroll_loops.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/sparse/compress_directions.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// Passes expose work for each other, a round for each level of nested loops. The bound keeps the
// pipeline linear; stopping early leaves a module that is right, only less simple.
constexpr int kMostRounds = 12;

// Runs passes, and dumps and verifies after them. Once one has broken the module, it runs no more.
class PassRunner {
 public:
  PassRunner(Module& module, const PassOptions& options) : module_(module), options_(options) {}

  bool operator()(llvm::StringRef name, llvm::function_ref<bool(Module&)> pass) {
    if (failure_ || !pass(module_)) return false;
    if (options_.after_pass) options_.after_pass(name, module_);
    if (!options_.verify_each) return true;
    if (llvm::Error error = Verify(module_)) {
      failure_ = "internal error: after " + name.str() + ": " + llvm::toString(std::move(error));
    }
    return true;
  }

  llvm::Error Status() const { return failure_ ? ErrorAt({}, *failure_) : llvm::Error::success(); }

 private:
  Module& module_;
  const PassOptions& options_;
  std::optional<std::string> failure_;
};

void CleanUp(PassRunner& run) {
  for (int round = 0; round < kMostRounds; ++round) {
    run("simplify", Simplify);  // Sees its own results, so it needs no further round for them.
    bool changed = run("common-subexpressions", MergeCommonSubexpressions);
    changed |= run("merge-concatenates", MergeConcatenates);
    changed |= run("fold-ranges", FoldRanges);
    changed |= run("fold-into-dots", FoldIntoDots);
    changed |= run("sink-arguments", SinkArguments);
    changed |= run("dead-state", RemoveDeadState);
    if (!changed) return;
  }
}

void OptimizeLoops(PassRunner& run, const PassOptions& options) {
  for (int round = 0; round < kMostRounds && run("unroll-loops", UnrollLoops); ++round) {
    CleanUp(run);
  }
  if (!options.for_microcontroller && run("lookup-products", MultiplyBeforeLookups)) CleanUp(run);
  // After unrolling, which makes what an inner loop read by its counter invariant in the outer.
  if (run("hoist-invariants", HoistInvariants)) CleanUp(run);
}

}  // namespace

llvm::Error Optimize(Module& module, const PassOptions& options, Diagnostics& warnings) {
  if (llvm::Error error = RefuseUnsupported(module, options.drop_callbacks)) return error;
  if (!options.drop_callbacks) WarnOfDebugPrints(module, warnings);
  const bool avoids_doubles =
      options.for_microcontroller && FindDoubleArithmetic(module) == nullptr;
  PassRunner run(module, options);

  // Down to a few ops on real arrays.
  run("expand-bitcasts", ExpandBitcasts);  // Reads layouts, which the other passes lose.
  run("drop-callbacks", DropCallbacks);
  run("expand-collectives", ExpandCollectives);
  run("order-effects", OrderEffects);  // Before anything removes dead code.
  run("inline-calls", InlineCalls);
  run("conditionals-to-selects", ConditionalsToSelects);  // A map expands only without them.
  run("widen-scales", WidenScales);  // Expansions compute in their operands' type.
  run("expand-ops", ExpandOps);
  run("dead-code", RemoveDeadCode);  // Flattening goes by a callee's callers.
  run("flatten-tuples", FlattenTuples);
  run("split-complex", SplitComplex);
  run("empty-arrays", RemoveEmptyArrays);  // No later pass has to think of them.
  CleanUp(run);
  OptimizeLoops(run, options);

  // While tangents still are as JAX wrote them.
  if (module.arithmetic == Arithmetic::kFast && run("compress-directions", CompressDirections))
    CleanUp(run);
  if (options.sparse_results != nullptr) {
    if (llvm::Error error = run.Status()) return error;
    if (llvm::Error error = CompressResults(module, *options.sparse_results)) return error;
    run("sparse-results", RemoveDeadCode);
    CleanUp(run);
  }

  // These match reducers, comparators and indices, which are now in their simplest form.
  bool changed = run("split-argmax", SplitArgMax);
  changed |= run("canonicalize-sorts", CanonicalizeSorts);
  changed |= run("one-hot-products", LookUpOneHotProducts);
  changed |= run("banded-products", MultiplyBandsOnly);
  changed |= run("narrow-indices", NarrowIndices);
  changed |= run("swap-convolutions", SwapConvolutionOperands);
  changed |= run("convolution-taps", SkipBetweenTaps);
  if (!options.for_microcontroller) changed |= run("fold-batch-norms", FoldBatchNorms);
  changed |= run("features-last", MoveFeaturesLast);
  changed |= run("pointwise-convolutions", PointwiseConvolutionsToDots);
  if (changed) CleanUp(run);

  // Choices of instructions, which would hide patterns from the passes above.
  if (run("invert-comparisons", InvertComparisons))
    CleanUp(run);  // The squares may be there already.
  if (module.arithmetic == Arithmetic::kFast) {
    run("multiply-by-reciprocals", MultiplyByReciprocals);
    run("fuse-multiply-adds", FuseMultiplyAdds);
  }
  run("remove-barriers", RemoveBarriers);
  run("dead-code", RemoveDeadCode);
  run("overlap-transfers", OverlapTransfers);
  run("name-values", NameValues);

  if (llvm::Error error = run.Status()) return error;
  if (const Instruction* wide = avoids_doubles ? FindDoubleArithmetic(module) : nullptr) {
    warnings.push_back(WarningAt(
        wide->origin.location,
        "'" + wide->name() + "' is computed in f64, without which it would not be accurate"));
  }
  if (llvm::Error error = RefuseComplicatedReducers(module)) return error;
  return options.verify_each ? CheckCoreForm(module) : llvm::Error::success();
}

}  // namespace hlo2cpp
