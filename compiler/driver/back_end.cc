#include "compiler/driver/back_end.h"

#include <memory>
#include <utility>

#include "compiler/ir/verifier.h"
#include "compiler/lower/lower.h"
#include "compiler/passes/optimize/common_subexpressions.h"
#include "compiler/passes/optimize/dead_state.h"
#include "compiler/passes/optimize/hoist_invariants.h"
#include "compiler/passes/prepare/constant_work.h"
#include "compiler/passes/prepare/online_softmax.h"
#include "compiler/passes/prepare/pack_operands.h"
#include "compiler/passes/prepare/runtime_forms.h"
#include "compiler/passes/prepare/sink_loops.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

// Returns the work on constants, as a module of its own, if there is any.
std::unique_ptr<Module> PrepareGraph(Module& module, const BackEndObserver& observer,
                                     const Machine& machine) {
  const auto run = [&](llvm::StringRef stage, llvm::function_ref<bool(Module&)> pass) {
    const bool changed = pass(module);
    if (changed && observer.after_pass) observer.after_pass(stage, module);
    return changed;
  };
  const bool has_sunk = run("sink-loops", SinkLoops);
  run("dead-code", RemoveDeadCode);
  if (has_sunk) run("dead-state", RemoveDeadState);
  run("runtime-forms", ChooseRuntimeForms);
  run("online-softmax", [&](Module& each) { return MakeSoftmaxOnline(each, machine); });
  run("dead-code", RemoveDeadCode);
  if (run("pack-operands",
          [&](Module& each) { return PackOperands(each, PredictProductCalls(each, machine)); })) {
    run("hoist-invariants", HoistInvariants);
    run("common-subexpressions", MergeCommonSubexpressions);
    run("dead-state", RemoveDeadState);
  }
  return SplitOffConstantWork(module, PredictStoredValues(module));
}

ir::Program ScheduleAndLower(const Module& module, const Module* constant_work,
                             const BackEndObserver& observer, const Machine& machine) {
  const auto schedule = [&](llvm::StringRef stage, const Module& each) {
    Schedule steps = ScheduleModule(each, machine);
    if (observer.after_scheduling) observer.after_scheduling(stage, each, steps);
    return steps;
  };
  const Schedule of_run = schedule("schedule", module);
  if (constant_work == nullptr) return Lower({module, of_run}, std::nullopt, machine);
  const Schedule of_prepare = schedule("schedule-constant-work", *constant_work);
  return Lower({module, of_run}, ScheduledModule{*constant_work, of_prepare}, machine);
}

}  // namespace

ir::Program RunBackEnd(Module& module, const ir::TransformOptions& options,
                       const BackEndObserver& observer, const Machine& machine) {
  const auto after_stage = [&](llvm::StringRef stage, const ir::Program& program) {
    if (llvm::Error error = ir::Verify(program)) {
      llvm::report_fatal_error("internal error: after " + stage + ": " +
                               MessageOf(std::move(error)));
    }
    if (observer.after_stage) observer.after_stage(stage, program);
  };
  std::unique_ptr<Module> constant_work = PrepareGraph(module, observer, machine);
  ir::Program program = ScheduleAndLower(module, constant_work.get(), observer, machine);
  program.constant_work = std::move(constant_work);
  after_stage("lower", program);
  ir::Transform(program, options, after_stage);
  return program;
}

}  // namespace hlo2cpp
