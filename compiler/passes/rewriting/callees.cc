#include "compiler/passes/rewriting/callees.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace hlo2cpp {

llvm::SmallVector<Instruction*> MappedOperands(const Instruction& instruction,
                                               const ValueMap& values) {
  llvm::SmallVector<Instruction*> operands;
  for (const Instruction* operand : instruction.operands) {
    operands.push_back(values.lookup(operand));
  }
  return operands;
}

Instruction* InlineBody(Builder& builder, const Computation& callee, Builder::Operands arguments) {
  ValueMap values;
  for (size_t i = 0; i < arguments.size(); ++i) values[callee.parameters[i]] = arguments[i];
  for (const auto& instruction : callee.instructions) {
    if (instruction->Is(Opcode::kParameter)) continue;
    Instruction* copy = builder.Clone(*instruction, MappedOperands(*instruction, values));
    values[instruction.get()] = copy;
  }
  return values.lookup(callee.root);
}

void Prepend(Computation& computation, llvm::function_ref<void(Builder&)> build) {
  auto rest = std::exchange(computation.instructions, {});
  Builder builder(computation);
  build(builder);
  std::move(rest.begin(), rest.end(), std::back_inserter(computation.instructions));
}

void ReplaceUses(Computation& computation, const ValueMap& replacements) {
  const auto update = [&](Instruction*& use) {
    if (Instruction* replacement = replacements.lookup(use)) use = replacement;
  };
  for (const auto& instruction : computation.instructions) {
    llvm::for_each(instruction->operands, update);
  }
  update(computation.root);
}

void AddArguments(Instruction& caller, Builder::Operands values) {
  llvm::append_range(caller.operands, values);
  for (Computation* callee : caller.callees) {
    Prepend(*callee, [&](Builder& builder) {
      for (const Instruction* value : values) {
        builder.set_origin(value->origin);
        builder.Parameter(value->shape);
      }
    });
  }
  if (!caller.Is(Opcode::kWhile)) return;
  Computation& body = *caller.callees[1];
  llvm::append_range(body.root->operands,
                     llvm::ArrayRef<Instruction*>(body.parameters).take_back(values.size()));
  caller.shape = body.root->shape = TupleShapeOf(caller.operands);
}

}  // namespace hlo2cpp
