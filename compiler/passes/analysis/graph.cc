#include "compiler/passes/analysis/graph.h"

#include <algorithm>

#include "compiler/hlo/graph/sizes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {

bool IsStaticThroughout(const Instruction& op) {
  llvm::SetVector<const Computation*> callees(op.callees.begin(), op.callees.end());
  for (size_t i = 0; i < callees.size(); ++i) {
    for (const auto& inner : callees[i]->instructions) {
      if (!IsStatic(*inner)) return false;
      callees.insert(inner->callees.begin(), inner->callees.end());
    }
  }
  return IsStatic(op);
}

bool IsControlFlow(const Instruction& instruction) {
  return instruction.Is(Opcode::kWhile) || instruction.Is(Opcode::kConditional) ||
         instruction.Is(Opcode::kCall) || instruction.Is(Opcode::kFusion);
}

bool IsPassedThrough(const Instruction& loop, size_t element) {
  const Computation& body = *loop.callees[1];
  return body.root->operand(element) == body.parameters[element];
}

llvm::ArrayRef<Instruction*> Arguments(const Instruction& caller) {
  return llvm::ArrayRef<Instruction*>(caller.operands)
      .drop_front(caller.Is(Opcode::kConditional) ? 1 : 0);
}

bool IsInvariantArgument(const Instruction& caller, size_t i) {
  return !caller.Is(Opcode::kWhile) || IsPassedThrough(caller, i);
}

bool WorksOnElements(const Instruction& instruction) {
  if (!instruction.Is(Opcode::kBitcastConvert)) return IsElementwise(instruction.opcode);
  return instruction.shape.dims() == instruction.operand(0)->shape.dims();
}

bool IsCommutative(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAdd:
    case Opcode::kAnd:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
    case Opcode::kMultiply:
    case Opcode::kOr:
    case Opcode::kXor:
      return true;
    default:
      return false;
  }
}

bool IsScalarComputation(const Computation& computation) {
  return llvm::all_of(computation.instructions, [&](const auto& instruction) {
    if (instruction->Is(Opcode::kTuple)) return instruction.get() == computation.root;
    return instruction->shape.is_array() && instruction->shape.rank() == 0 &&
           (instruction->Is(Opcode::kParameter) || instruction->Is(Opcode::kConstant) ||
            instruction->Is(Opcode::kSize) || WorksOnElements(*instruction));
  });
}

llvm::DenseSet<const Computation*> AppliedComputations(const Module& module) {
  llvm::DenseSet<const Computation*> applied;
  for (const auto& computation : llvm::reverse(module.computations)) {
    const bool inside = applied.contains(computation.get());
    for (const auto& instruction : computation->instructions) {
      if (inside || !IsControlFlow(*instruction)) {
        applied.insert(instruction->callees.begin(), instruction->callees.end());
      }
    }
  }
  return applied;
}

std::vector<const Computation*> Subroutines(const Module& module) {
  llvm::DenseSet<const Computation*> called;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (op->Is(Opcode::kCall)) called.insert(op->callees[0]);
    }
  }
  std::vector<const Computation*> subroutines;
  for (const auto& computation : module.computations) {
    if (called.contains(computation.get())) subroutines.push_back(computation.get());
  }
  return subroutines;
}

UseCounts CountUses(const Module& module) {
  UseCounts uses;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      for (const Instruction* operand : instruction->operands) ++uses[operand];
    }
    ++uses[computation->root];
  }
  return uses;
}

const Literal* SplatValue(const Instruction& value) {
  const Literal* literal = (value.Is(Opcode::kBroadcast) ? *value.operand(0) : value).literal();
  return literal != nullptr && literal->size() == 1 ? literal : nullptr;
}

std::optional<int64_t> SplatInteger(const Instruction& value) {
  const Literal* splat = SplatValue(value);
  if (splat == nullptr || IsFloat(value.type()) || IsComplex(value.type())) return std::nullopt;
  const int64_t integer = splat->GetInteger(0);
  if (integer < LowestInteger(value.type())) return std::nullopt;
  return integer;
}

std::optional<Extent> SplatExtent(const Instruction& value) {
  const bool repeats = value.Is(Opcode::kBroadcast) || value.Is(Opcode::kReshape);
  const auto* size = (repeats ? *value.operand(0) : value).GetIf<SizeValue>();
  if (size == nullptr) return SplatInteger(value);
  return Holds(value.type(), size->extent) ? std::optional(size->extent) : std::nullopt;
}

std::optional<double> SplatFloat(const Instruction& value) {
  const Literal* splat = SplatValue(value);
  if (splat == nullptr || !IsFloat(value.type())) return std::nullopt;
  return splat->GetFloat(0);
}

int64_t LowestInteger(ElementType type) {
  return IsSigned(type) ? llvm::minIntN(BitWidth(type)) : 0;
}

int64_t HighestInteger(ElementType type) {
  if (type == ElementType::kPred) return 1;
  return llvm::maxIntN(std::min(BitWidth(type) + (IsSigned(type) ? 0 : 1), 64));
}

bool Holds(ElementType type, Extent value) {
  // Beyond this, an extent's bounds may have saturated.
  constexpr int64_t kLimit = int64_t{1} << 60;
  return IsInteger(type) && value.min() >= std::max(LowestInteger(type), -kLimit) &&
         value.max() <= std::min(HighestInteger(type), kLimit);
}

SideEffects::SideEffects(const Module& module) {
  for (const auto& computation : module.computations) {
    if (llvm::any_of(computation->instructions, [&](const auto& inner) { return In(*inner); })) {
      computations_.insert(computation.get());
    }
  }
}

bool SideEffects::In(const Instruction& instruction) const {
  if (instruction.Is(Opcode::kRng)) return true;
  const auto* custom = instruction.GetIf<CustomCall>();
  if (custom != nullptr && custom->has_side_effect) return true;
  return llvm::any_of(instruction.callees,
                      [&](const Computation* callee) { return computations_.contains(callee); });
}

}  // namespace hlo2cpp
