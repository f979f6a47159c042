// HLO's elementwise ops, on every element type, as ops on register types.
#ifndef HLO2CPP_COMPILER_LOWER_SCALAR_BODIES_H_
#define HLO2CPP_COMPILER_LOWER_SCALAR_BODIES_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/lower/context.h"

namespace hlo2cpp {

// One element of `op`, an elementwise op on real operands.
Op* LowerElementwise(OpBuilder& builder, const Instruction& op, llvm::ArrayRef<Op*> operands,
                     Arithmetic arithmetic);

// An op whose operands and result have one register type, with no rounding to a narrower one.
Op* LowerArithmetic(OpBuilder& builder, Opcode opcode, llvm::ArrayRef<Op*> operands,
                    Arithmetic arithmetic);

// Element `i` of a literal of a real type.
Op* LowerConstant(OpBuilder& builder, const Literal& literal, int64_t i);

// HLO's `convert` of a value to `type`.
Op* LowerConvert(OpBuilder& builder, Op* value, ElementType type);

// Rounds or wraps a value in the register type of `type` to `type` itself.
Op* Narrow(OpBuilder& builder, Op* value, ElementType type);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_SCALAR_BODIES_H_
