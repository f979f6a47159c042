#include "compiler/hlo/graph/clone.h"

#include <memory>

#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

Module Clone(const Module& module) {
  // Naming every field makes a new one fail to compile here.
  const auto& [name, computations, entry, aliases, sizes, size_assertions, elided_constants,
               kept_parameters, device_count, arithmetic, returns_effect_token, partition_count,
               is_partitioned, tilings] = module;
  Module clone{name,
               {},
               nullptr,
               aliases,
               sizes,
               size_assertions,
               elided_constants,
               kept_parameters,
               device_count,
               arithmetic,
               returns_effect_token,
               partition_count,
               is_partitioned,
               tilings};
  llvm::DenseMap<const Computation*, Computation*> callees;
  llvm::DenseMap<const Instruction*, Instruction*> values;
  for (const auto& original : computations) {
    Computation& computation = *clone.computations.emplace_back(std::make_unique<Computation>());
    callees[original.get()] = &computation;
    computation.name = original->name;
    computation.location = original->location;
    for (const auto& each : original->instructions) {
      Instruction& op =
          *computation.instructions.emplace_back(std::make_unique<Instruction>(*each));
      values[each.get()] = &op;
      for (Instruction*& operand : op.operands) operand = values.lookup(operand);
      for (Computation*& callee : op.callees) callee = callees.lookup(callee);
    }
    for (const Instruction* each : original->parameters)
      computation.parameters.push_back(values.lookup(each));
    computation.root = values.lookup(original->root);
  }
  clone.entry = callees.lookup(entry);
  for (KeptParameter& kept : clone.kept_parameters) kept.parameter = values.lookup(kept.parameter);
  return clone;
}

}  // namespace hlo2cpp
