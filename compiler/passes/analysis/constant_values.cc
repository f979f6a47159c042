#include "compiler/passes/analysis/constant_values.h"

#include "compiler/hlo/graph/sizes.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/routines/user_call.h"

namespace hlo2cpp {

llvm::DenseSet<const Instruction*> FindConstantValues(const Module& module) {
  const SideEffects effects(module);
  llvm::DenseSet<const Computation*> pure_computations;
  // Whether the same operands give the same result in every run.
  const auto is_pure = [&](const Instruction& op) {
    if (const auto* elided = op.GetIf<ElidedConstant>()) {
      return module.elided_constants[elided->number].weight.has_value();
    }
    return IsStatic(op) && !effects.In(op) && !IsUserCall(op) &&
           llvm::all_of(op.callees, [&](const Computation* callee) {
             return pure_computations.contains(callee);
           });
  };
  llvm::DenseSet<const Instruction*> constants;
  const auto is_constant = [&](const Instruction* op) { return constants.contains(op); };
  for (const auto& computation : module.computations) {
    bool are_all_pure = true;
    for (const auto& op : computation->instructions) {
      if (!is_pure(*op)) {
        are_all_pure = false;
      } else if (!op->Is(Opcode::kParameter) && !op->Is(Opcode::kTuple) &&
                 (!MayLoop(*op) || computation.get() == module.entry) &&
                 llvm::all_of(op->operands, is_constant)) {
        constants.insert(op.get());
      }
    }
    if (are_all_pure) pure_computations.insert(computation.get());
  }
  return constants;
}

llvm::DenseSet<const Instruction*> FindLoopInvariants(const Module& module) {
  const SideEffects effects(module);
  llvm::DenseSet<const Instruction*> invariants;
  const auto is_invariant = [&](const Instruction* op) { return invariants.contains(op); };
  for (const auto& computation : module.computations) {
    for (const auto& loop : computation->instructions) {
      if (!loop->Is(Opcode::kWhile)) continue;
      for (const auto& op : loop->callees[1]->instructions) {
        const auto* parameter = op->GetIf<ParameterNumber>();
        if (parameter != nullptr
                ? IsPassedThrough(*loop, parameter->number)
                : !MayLoop(*op) && !effects.In(*op) && llvm::all_of(op->operands, is_invariant)) {
          invariants.insert(op.get());
        }
      }
    }
  }
  return invariants;
}

}  // namespace hlo2cpp
