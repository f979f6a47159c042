// What the IR's elementwise ops do to one lane. A value is held as its bits.
#ifndef HLO2CPP_COMPILER_IR_INTERPRETER_SCALARS_H_
#define HLO2CPP_COMPILER_IR_INTERPRETER_SCALARS_H_

#include <cstdint>

#include "compiler/ir/op.h"

namespace hlo2cpp::ir {

// Between an element as memory holds it and its value in a register. A NaN keeps its payload.
uint64_t Widen(ElementType stored, uint64_t bits);
uint64_t Narrow(ElementType stored, uint64_t bits);

uint64_t Combine(Opcode monoid, ElementType type, uint64_t a, uint64_t b);

// For an op that has an opcode, or a Round, Encode or Decode.
uint64_t ApplyToLane(const Op& op, llvm::ArrayRef<uint64_t> operands);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_INTERPRETER_SCALARS_H_
