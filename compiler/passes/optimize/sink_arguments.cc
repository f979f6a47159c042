#include "compiler/passes/optimize/sink_arguments.h"

#include <algorithm>
#include <cstddef>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {
namespace {

bool NeedsNoStorage(const Instruction& value) {
  return value.Is(Opcode::kConstant) || value.Is(Opcode::kSize) || value.Is(Opcode::kIota) ||
         value.Is(Opcode::kBroadcast);
}

// Passes in what the broadcasts among the arguments repeat, so that they can be made inside.
void AddBroadcastSources(Instruction& caller) {
  llvm::SetVector<Instruction*> sources;
  for (size_t i = 0; i < Arguments(caller).size(); ++i) {
    const Instruction& argument = *Arguments(caller)[i];
    if (argument.Is(Opcode::kBroadcast) && IsInvariantArgument(caller, i)) {
      sources.insert(argument.operand(0));
    }
  }
  if (!sources.empty()) AddArguments(caller, sources.getArrayRef());
}

bool SinkInto(Computation& callee, Builder::Operands arguments, llvm::ArrayRef<size_t> invariants) {
  // Parameters go first, so that what is made here can read them.
  std::stable_partition(callee.instructions.begin(), callee.instructions.end(),
                        [](const auto& other) { return other->Is(Opcode::kParameter); });
  const size_t old_size = callee.instructions.size();
  Builder builder(callee);
  ValueMap inside;  // For each value outside.
  ValueMap replacements;
  for (const bool broadcasts : {false, true}) {
    for (const size_t i : invariants) {
      const Instruction& argument = *arguments[i];
      if (argument.Is(Opcode::kBroadcast) != broadcasts) continue;
      Instruction* value = inside.lookup(&argument);
      if (value == nullptr) {
        const auto operands = MappedOperands(argument, inside);
        const bool sinks = NeedsNoStorage(argument) && !llvm::is_contained(operands, nullptr);
        value = inside[&argument] =
            sinks ? builder.Clone(argument, operands) : callee.parameters[i];
      }
      if (value != callee.parameters[i]) replacements[callee.parameters[i]] = value;
    }
  }
  const auto first = callee.instructions.begin();
  std::rotate(first + static_cast<ptrdiff_t>(callee.parameters.size()),
              first + static_cast<ptrdiff_t>(old_size), callee.instructions.end());
  ReplaceUses(callee, replacements);
  return !replacements.empty();
}

bool SinkArgumentsOf(Instruction& caller) {
  AddBroadcastSources(caller);
  llvm::SmallVector<size_t> invariants;
  for (size_t i = 0; i < Arguments(caller).size(); ++i) {
    if (IsInvariantArgument(caller, i)) invariants.push_back(i);
  }
  bool changed = false;
  for (Computation* callee : caller.callees) {
    changed |= SinkInto(*callee, Arguments(caller), invariants);
  }
  return changed;
}

}  // namespace

bool SinkArguments(Module& module) {
  bool changed = false;
  // Callers first, so that a constant sinks through nested loops at once.
  for (const auto& computation : llvm::reverse(module.computations)) {
    for (const auto& instruction : computation->instructions) {
      if (instruction->GetIf<FlatOperands>() != nullptr) changed |= SinkArgumentsOf(*instruction);
    }
  }
  return changed;
}

}  // namespace hlo2cpp
