#include "compiler/hlo/graph/movement.h"

namespace hlo2cpp {

size_t MovedOperandCount(const Instruction& op) {
  switch (op.opcode) {
    case Opcode::kBroadcast:
    case Opcode::kDynamicSlice:
    case Opcode::kGather:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return 1;
    case Opcode::kDynamicUpdateSlice:
    case Opcode::kPad:
      return 2;
    case Opcode::kConcatenate:
      return op.operands.size();
    default:
      return 0;
  }
}

bool IsRearrangement(const Instruction& op) {
  return op.Is(Opcode::kReshape) || op.Is(Opcode::kTranspose) || op.Is(Opcode::kSlice) ||
         op.Is(Opcode::kBroadcast);
}

}  // namespace hlo2cpp
