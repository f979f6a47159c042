#include "compiler/passes/optimize/hoist_invariants.h"

#include <algorithm>
#include <vector>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/invariant_costs.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// The instructions of a body that do not depend on the trip.
struct Invariants {
  std::vector<Instruction*> all;  // In order, without the parameters.
  llvm::DenseSet<const Instruction*> worth_storing;
};

Invariants FindInvariants(const Instruction& loop, const SideEffects& effects) {
  Invariants invariants;
  InvariantCosts costs;
  for (const auto& op : loop.callees[1]->instructions) {
    if (const auto* parameter = op->GetIf<ParameterNumber>()) {
      if (IsInvariantArgument(loop, parameter->number)) costs.Add(*op, /*is_stored=*/true);
      continue;
    }
    // An inner loop might never end on the values for which this one makes no trip.
    if (op->Is(Opcode::kTuple) || MayLoop(*op) || effects.In(*op)) continue;
    const auto is_invariant = [&](const Instruction* operand) { return costs.Contains(operand); };
    if (!llvm::all_of(op->operands, is_invariant)) continue;
    invariants.all.push_back(op.get());
    // Complex state is not in the core form; the parts are stored instead.
    if (costs.Add(*op) && !IsComplex(op->type())) invariants.worth_storing.insert(op.get());
  }
  return invariants;
}

bool HoistFrom(Builder& builder, Instruction& loop, const SideEffects& effects) {
  const Invariants invariants = FindInvariants(loop, effects);
  if (invariants.worth_storing.empty()) return false;
  Computation& body = *loop.callees[1];
  ValueMap outside;
  for (const auto [parameter, initial] : llvm::zip(body.parameters, loop.operands)) {
    outside[parameter] = initial;
  }
  std::vector<const Instruction*> hoisted;
  std::vector<Instruction*> copies;
  for (const Instruction* op : invariants.all) {
    Instruction* copy = builder.Clone(*op, MappedOperands(*op, outside));
    outside[op] = copy;
    if (invariants.worth_storing.contains(op)) {
      hoisted.push_back(op);
      copies.push_back(copy);
    }
  }
  const size_t first = body.parameters.size();
  AddArguments(loop, copies);
  ValueMap replacements;
  for (size_t i = 0; i < hoisted.size(); ++i) replacements[hoisted[i]] = body.parameters[first + i];
  ReplaceUses(body, replacements);
  return true;
}

}  // namespace

bool HoistInvariants(Module& module) {
  const SideEffects effects(module);
  bool changed = false;
  Rewrite(module, [&](Builder& builder, Instruction& instruction) -> Instruction* {
    if (instruction.Is(Opcode::kWhile)) changed |= HoistFrom(builder, instruction, effects);
    return nullptr;
  });
  return changed;
}

}  // namespace hlo2cpp
