#include "compiler/passes/hoist_invariants.h"

#include <algorithm>
#include <vector>

#include "compiler/passes/callees.h"
#include "compiler/passes/graph.h"
#include "compiler/passes/rewrite.h"

namespace hlo2cpp {
namespace {

// An elementwise op of at most this cost is no slower than loading its result.
constexpr int kCheapCost = 2;

bool IsView(const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kBitcastConvert:
    case Opcode::kBroadcast:
    case Opcode::kConstant:
    case Opcode::kDynamicSlice:
    case Opcode::kIota:
    case Opcode::kOptBarrier:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return true;
    default:
      return false;
  }
}

bool IsCheap(const Instruction& op) {
  if (op.Is(Opcode::kConcatenate) || op.Is(Opcode::kPad)) return !IsTiny(op.shape);
  return IsElementwise(op.opcode) && Info(op.opcode).cost <= kCheapCost;
}

// The instructions of a body that do not depend on the trip.
struct Invariants {
  std::vector<Instruction*> all;  // In order, without the parameters.
  llvm::DenseSet<const Instruction*> worth_storing;
};

Invariants FindInvariants(const Instruction& loop, const SideEffects& effects) {
  Invariants invariants;
  // For each invariant, the bytes of stored arrays that it takes to have it inside the loop.
  llvm::DenseMap<const Instruction*, int64_t> loaded;
  for (const auto& op : loop.callees[1]->instructions) {
    const int64_t size = op->shape.is_array() ? op->shape.byte_count() : 0;
    if (const auto* parameter = op->GetIf<ParameterNumber>()) {
      if (IsInvariantArgument(loop, parameter->number)) loaded[op.get()] = size;
      continue;
    }
    // An inner loop might never end on the values for which this one makes no trip.
    if (op->Is(Opcode::kTuple) || IsControlFlow(*op) || effects.In(*op)) continue;
    const auto is_invariant = [&](const Instruction* operand) { return loaded.count(operand); };
    if (!llvm::all_of(op->operands, is_invariant)) continue;
    invariants.all.push_back(op.get());
    int64_t read = op->Is(Opcode::kConstant) ? size : 0;
    for (const Instruction* operand : op->operands) read += loaded.lookup(operand);
    const bool stays = IsView(*op) || (IsCheap(*op) && size > read && !IsTiny(op->shape));
    loaded[op.get()] = stays ? std::min(read, size) : size;
    // Complex state is not in the core form; the parts are stored instead.
    if (!stays && op->shape.is_array() && !IsComplex(op->type()) && size > 0) {
      invariants.worth_storing.insert(op.get());
    }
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
