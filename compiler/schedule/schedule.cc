#include "compiler/schedule/schedule.h"

#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/routines/routines.h"
#include "compiler/schedule/fuse_into_routines.h"
#include "compiler/schedule/merge_kernels.h"
#include "compiler/schedule/op_roles.h"
#include "compiler/schedule/placement.h"
#include "compiler/schedule/scalarized_ops.h"
#include "compiler/schedule/tiles.h"

namespace hlo2cpp {
namespace {

// For each result of a callee that may take a parameter's place in memory, that parameter.
std::vector<Alias> AliasesIn(const Instruction& caller, const Computation& callee) {
  std::vector<Alias> aliases;
  if (caller.Is(Opcode::kWhile) && &callee == caller.callees[1]) {
    for (int i = 0; i < ResultCount(caller); ++i) aliases.push_back({i, i});
  } else if (caller.Is(Opcode::kConditional)) {
    const auto arguments = llvm::drop_begin(caller.operands);
    for (const Tie& tie : TiesOf(caller)) {
      const auto* tied = llvm::find_if(
          arguments, [&](const Instruction* each) { return ValueOf(each) == tie.operand; });
      aliases.push_back({tie.result.result, tied - arguments.begin()});
    }
  }
  return aliases;
}

std::vector<Step> ScheduleComputation(const Computation& computation, llvm::ArrayRef<Alias> aliases,
                                      int64_t scalarized_elements, const Machine& machine) {
  Results results;
  for (const Instruction* result : ResultsOf(computation))
    results.values.push_back(ValueOf(result));
  for (const auto [result, parameter] : aliases) {
    results.replaced[results.values[result]] = {computation.parameters[parameter]};
  }
  std::vector<Step> steps = PlaceValues(computation, scalarized_elements, machine);
  steps = AttachScores(std::move(steps), results);
  steps = MergeKernels(std::move(steps), results);
  steps = GroupIntoTiles(std::move(steps), results, machine);
  steps = AttachEpilogues(std::move(steps), results);  // To the products that no tile took.
  return AttachPrologues(std::move(steps), results, machine);
}

Schedule ScheduleSome(const Module& module, const Machine& machine,
                      llvm::function_ref<bool(const Computation&)> is_wanted) {
  const int64_t scalarized_elements = ChooseScalarizedElements(module);
  Schedule schedule;
  const auto add = [&](const Computation& computation, llvm::ArrayRef<Alias> aliases) {
    if (schedule.count(&computation) == 0 && is_wanted(computation)) {
      schedule[&computation] =
          ScheduleComputation(computation, aliases, scalarized_elements, machine);
    }
  };
  add(*module.entry, module.aliases);
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (!IsControlFlow(*op)) continue;
      for (const Computation* callee : op->callees) add(*callee, AliasesIn(*op, *callee));
    }
  }
  return schedule;
}

}  // namespace

Schedule ScheduleModule(const Module& module, const Machine& machine) {
  return ScheduleSome(module, machine, [](const Computation&) { return true; });
}

ProductCalls PredictProductCalls(const Module& module, const Machine& machine) {
  const auto has_product = [](const Computation& computation) {
    return llvm::any_of(computation.instructions, [](const auto& op) {
      return (op->Is(Opcode::kDot) || op->Is(Opcode::kConvolution)) && IsRoutine(*op);
    });
  };
  ProductCalls calls;
  for (const auto& [computation, steps] : ScheduleSome(module, machine, has_product)) {
    for (const Step& step : steps) {
      if (const auto* routine = step.GetIf<RoutineStep>()) {
        for (const Step& product : routine->product) calls.absorbed.insert(&product.op());
      } else if (const auto* tiled = step.GetIf<TiledStep>()) {
        for (const Step& part : tiled->parts) {
          if (part.GetIf<RoutineStep>() != nullptr)
            calls.tiles[&part.op()] = TileOfRoutine(part, tiled->grid);
        }
      }
    }
  }
  return calls;
}

llvm::DenseSet<Value> PredictStoredValues(const Module& module) {
  const auto applied = AppliedComputations(module);
  llvm::DenseSet<Value> stored;
  for (const auto& computation : module.computations) {
    if (applied.contains(computation.get())) continue;
    for (const Step& step : PlaceValues(*computation, kMaxScalarizedElements)) {
      stored.insert(step.writes.begin(), step.writes.end());
    }
  }
  // A loop writes these straight to the caller's memory.
  for (const Instruction* result : ResultsOf(*module.entry)) {
    const Value value = ValueOf(result);
    if (!OwnStepKind(*value.op, kMaxScalarizedElements)) stored.erase(value);
  }
  return stored;
}

}  // namespace hlo2cpp
