#include "compiler/driver/back_end.h"

#include <memory>
#include <utility>

#include "compiler/ir/verifier.h"
#include "compiler/lower/lower.h"
#include "compiler/passes/optimize/common_subexpressions.h"
#include "compiler/passes/optimize/dead_state.h"
#include "compiler/passes/optimize/hoist_invariants.h"
#include "compiler/passes/prepare/constant_work.h"
#include "compiler/passes/prepare/group_scales.h"
#include "compiler/passes/prepare/merge_products.h"
#include "compiler/passes/prepare/online_softmax.h"
#include "compiler/passes/prepare/pack_operands.h"
#include "compiler/passes/prepare/products_in_loops.h"
#include "compiler/passes/prepare/runtime_forms.h"
#include "compiler/passes/prepare/sink_loops.h"
#include "compiler/passes/prepare/sliding_histories.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/sparse/scalarize.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

// A state's argument shares its memory with its own result, and with no other.
void AliasState(const LibraryFunction& function) {
  std::vector<Alias>& aliases = function.module->aliases;
  llvm::DenseSet<int64_t> arguments, results;
  for (const StateUse& use : function.state) {
    if (use.argument) arguments.insert(*use.argument);
    if (use.result) results.insert(*use.result);
  }
  llvm::erase_if(aliases, [&](const Alias& alias) {
    return arguments.contains(alias.argument) || results.contains(alias.result);
  });
  for (const StateUse& use : function.state) {
    if (use.argument && use.result) aliases.push_back({*use.result, *use.argument});
  }
}

// Returns the work on constants, as a module of its own, if there is any.
std::unique_ptr<Module> PrepareGraphs(llvm::ArrayRef<Module*> modules,
                                      const BackEndObserver& observer, const Machine& machine) {
  const auto run = [&](Module& module, llvm::StringRef stage,
                       llvm::function_ref<bool(Module&)> pass) {
    const bool changed = pass(module);
    if (changed && observer.after_pass) observer.after_pass(stage, module);
    return changed;
  };
  WeightSet unpacked;
  for (Module& module : llvm::make_pointee_range(modules)) {
    const bool has_sunk = run(module, "sink-loops", SinkLoops);
    run(module, "group-scales", MoveGroupScalesIntoProducts);
    run(module, "dead-code", RemoveDeadCode);
    if (has_sunk) run(module, "dead-state", RemoveDeadState);
    run(module, "scalarize", Scalarize);  // It would hide what the passes above look for.
    if (machine.is_microcontroller) run(module, "products-in-loops", KeepProductsInLoops);
    run(module, "runtime-forms", ChooseRuntimeForms);
    run(module, "online-softmax", [&](Module& each) { return MakeSoftmaxOnline(each, machine); });
    run(module, "dead-code", RemoveDeadCode);
    FindUnpackedWeights(module, unpacked);
  }
  const auto pack = [&](Module& module) {
    return PackOperands(module, PredictProductCalls(module, machine), unpacked);
  };
  for (Module& module : llvm::make_pointee_range(modules)) {
    if (!run(module, "pack-operands", pack)) continue;
    run(module, "hoist-invariants", HoistInvariants);
    run(module, "common-subexpressions", MergeCommonSubexpressions);
    run(module, "dead-state", RemoveDeadState);
  }
  MergeProducts(modules);
  for (Module* module : modules) run(*module, "merge-products", RemoveDeadCode);
  return SplitOffConstantWork(modules, PredictStoredValues, machine);
}

ir::Program ScheduleAndLower(llvm::ArrayRef<LibraryFunction> functions, Module* constant_work,
                             const BackEndObserver& observer, const Machine& machine) {
  const auto schedule = [&](llvm::StringRef stage, const LibraryFunction& function) {
    ScheduledFunction scheduled{function, ScheduleModule(*function.module, machine)};
    if (observer.after_scheduling)
      observer.after_scheduling(stage, *function.module, scheduled.schedule);
    return scheduled;
  };
  std::vector<ScheduledFunction> runs;
  for (const LibraryFunction& function : functions) runs.push_back(schedule("schedule", function));
  if (constant_work == nullptr) return Lower(runs, std::nullopt, machine);
  return Lower(runs, schedule("schedule-constant-work", {constant_work}), machine);
}

}  // namespace

ir::Program RunBackEnd(std::vector<LibraryFunction> functions, const ir::TransformOptions& options,
                       const BackEndObserver& observer, const Machine& machine) {
  const auto after_stage = [&](llvm::StringRef stage, const ir::Program& program) {
    if (llvm::Error error = ir::Verify(program)) {
      llvm::report_fatal_error("internal error: after " + stage + ": " +
                               MessageOf(std::move(error)));
    }
    if (observer.after_stage) observer.after_stage(stage, program);
  };
  std::vector<Ring> rings = KeepHistoriesInRings(functions);
  std::vector<Module*> modules;
  for (const LibraryFunction& function : functions) {
    AliasState(function);
    modules.push_back(function.module);
  }
  std::unique_ptr<Module> constant_work = PrepareGraphs(modules, observer, machine);
  ir::Program program = ScheduleAndLower(functions, constant_work.get(), observer, machine);
  program.constant_work = std::move(constant_work);
  program.rings = std::move(rings);
  after_stage("lower", program);
  ir::TransformOptions transforms = options;
  transforms.one_lane |= machine.is_microcontroller;
  ir::Transform(program, transforms, after_stage);
  return program;
}

}  // namespace hlo2cpp
