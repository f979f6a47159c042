#include "compiler/passes/rewriting/lift.h"

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

bool IsIdentityOnScalars(Opcode opcode) {
  return opcode == Opcode::kBroadcast || opcode == Opcode::kReshape ||
         opcode == Opcode::kTranspose || opcode == Opcode::kOptBarrier;
}

}  // namespace

bool CanLift(const Instruction& instruction) {
  const auto is_scalar = [](const Shape& leaf) { return leaf.rank() == 0; };
  if (!llvm::all_of(instruction.shape.Leaves(), is_scalar)) return false;
  switch (instruction.opcode) {
    case Opcode::kParameter:
    case Opcode::kTuple:
    case Opcode::kGetTupleElement:
    case Opcode::kBitcast:
    case Opcode::kBitcastConvert:
    case Opcode::kSize:
      return true;
    case Opcode::kConstant:
      return instruction.shape.is_array();
    default:
      return IsElementwise(instruction.opcode) || IsIdentityOnScalars(instruction.opcode);
  }
}

ValueMap LiftEach(Builder& b, const Computation& scalar, Builder::Operands arguments) {
  const Extents& dims = arguments.front()->shape.dims();
  ValueMap lifted;
  const auto lift = [&](const Instruction& original) {
    const auto operands = MappedOperands(original, lifted);
    switch (original.opcode) {
      case Opcode::kParameter:
        return arguments[original.Get<ParameterNumber>().number];
      case Opcode::kConstant:
      case Opcode::kSize:
        return b.Broadcast(b.Clone(original, {}), dims);
      case Opcode::kTuple:
        return b.Tuple(operands);
      case Opcode::kGetTupleElement:
        return b.TupleElement(operands[0], original.Get<TupleIndex>().index);
      default:
        if (IsIdentityOnScalars(original.opcode)) return operands[0];
        return b.Add(original.opcode, original.shape.WithDims(dims), operands, original.attributes);
    }
  };
  for (const auto& original : scalar.instructions) {
    Instruction* copy = lift(*original);
    lifted[original.get()] = copy;
  }
  return lifted;
}

}  // namespace hlo2cpp
