#include "compiler/passes/pipeline.h"

#include <optional>
#include <string>

#include "compiler/hlo/verifier.h"
#include "compiler/passes/barriers.h"
#include "compiler/passes/canonicalize_sorts.h"
#include "compiler/passes/common_subexpressions.h"
#include "compiler/passes/conditionals_to_selects.h"
#include "compiler/passes/core_form.h"
#include "compiler/passes/dead_code.h"
#include "compiler/passes/dead_state.h"
#include "compiler/passes/drop_callbacks.h"
#include "compiler/passes/empty_arrays.h"
#include "compiler/passes/expand_bitcasts.h"
#include "compiler/passes/expand_ops.h"
#include "compiler/passes/flatten_tuples.h"
#include "compiler/passes/inline_calls.h"
#include "compiler/passes/refuse_unsupported.h"
#include "compiler/passes/simplify.h"
#include "compiler/passes/split_argmax.h"
#include "compiler/passes/split_complex.h"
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
    changed |= run("dead-state", RemoveDeadState);
    if (!changed) return;
  }
}

}  // namespace

llvm::Error Optimize(Module& module, const PassOptions& options, Diagnostics& warnings) {
  if (llvm::Error error = RefuseUnsupported(module)) return error;
  PassRunner run(module, options);

  // Down to a few ops on real arrays.
  run("expand-bitcasts", ExpandBitcasts);  // Reads layouts, which the other passes lose.
  run("drop-callbacks", [&](Module& input) { return DropCallbacks(input, warnings); });
  run("inline-calls", InlineCalls);
  run("conditionals-to-selects", ConditionalsToSelects);  // A map expands only without them.
  run("expand-ops", ExpandOps);
  run("dead-code", RemoveDeadCode);  // Flattening goes by a callee's callers.
  run("flatten-tuples", FlattenTuples);
  run("split-complex", SplitComplex);
  run("empty-arrays", RemoveEmptyArrays);  // No later pass has to think of them.
  CleanUp(run);

  // These match reducers and comparators, which are now in their simplest form.
  bool changed = run("split-argmax", SplitArgMax);
  changed |= run("canonicalize-sorts", CanonicalizeSorts);
  if (changed) CleanUp(run);

  run("remove-barriers", RemoveBarriers);
  run("dead-code", RemoveDeadCode);

  if (llvm::Error error = run.Status()) return error;
  if (llvm::Error error = RefuseComplicatedReducers(module)) return error;
  return options.verify_each ? CheckCoreForm(module) : llvm::Error::success();
}

}  // namespace hlo2cpp
