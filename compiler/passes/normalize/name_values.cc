#include "compiler/passes/normalize/name_values.h"

#include <string>

#include "compiler/hlo/graph/affixes.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"

namespace hlo2cpp {
namespace {

bool IsUninformative(llvm::StringRef name) {
  constexpr llvm::StringLiteral kPrefixes[] = {
      "Arg_",   "arg_tuple", "cond.",  "conditional", "get-tuple-element",
      "gte",    "param_",    "param.", "select.",     "select_n",
      "unused", "while",     "wide."};
  return llvm::any_of(kPrefixes, [&](llvm::StringRef prefix) { return StartsWith(name, prefix); });
}

std::string ArgumentName(const Instruction& caller, size_t i) {
  const Instruction& argument = *Arguments(caller)[i];
  if (IsInvariantArgument(caller, i) || argument.Is(Opcode::kParameter)) return argument.name();
  const auto counted = AsCountedLoop(caller);
  if (counted && counted->counter == i) return "step";
  const std::string& next = caller.callees[1]->root->operand(i)->name();
  return IsUninformative(next) ? "carry" : next;
}

bool Rename(Instruction& instruction, const std::string& name) {
  if (!IsUninformative(instruction.name()) || IsUninformative(name)) return false;
  instruction.origin.name = name;
  return true;
}

bool NameParameters(const Instruction& caller) {
  bool changed = false;
  for (size_t i = 0; i < Arguments(caller).size(); ++i) {
    const std::string name = ArgumentName(caller, i);
    for (const Computation* callee : caller.callees)
      changed |= Rename(*callee->parameters[i], name);
  }
  return changed;
}

bool NameResult(Instruction& element) {
  const Instruction& caller = *element.operand(0);
  if (caller.GetIf<FlatOperands>() == nullptr) return false;
  const Computation& callee = *caller.callees.back();
  const int64_t i = element.Get<TupleIndex>().index;
  return Rename(
      element,
      (caller.Is(Opcode::kWhile) ? callee.parameters[i] : callee.root->operand(i))->name());
}

// The last is most often a weight, which tells one layer from another.
bool NameAfterArgument(Instruction& op) {
  if (!ContextOf(op.origin).empty()) return false;
  for (const Instruction* operand : llvm::reverse(op.operands)) {
    for (int depth = 0; depth < 3 && operand->operands.size() == 1; ++depth)
      operand = operand->operand(0);
    const bool is_given =
        operand->Is(Opcode::kParameter) || operand->GetIf<ElidedConstant>() != nullptr;
    if (!is_given || IsUninformative(operand->name()) || StartsWith(operand->name(), "args_"))
      continue;
    op.origin.function = Stem(operand->name());
    return true;
  }
  return false;
}

}  // namespace

bool NameValues(Module& module) {
  bool changed = false;
  for (const auto& computation : llvm::reverse(module.computations)) {
    for (const auto& instruction : computation->instructions) {
      if (instruction->GetIf<FlatOperands>() != nullptr) changed |= NameParameters(*instruction);
      if (instruction->Is(Opcode::kGetTupleElement)) changed |= NameResult(*instruction);
      if (computation.get() == module.entry) changed |= NameAfterArgument(*instruction);
    }
  }
  return changed;
}

}  // namespace hlo2cpp
