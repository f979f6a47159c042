// HLO's elementwise ops, on every element type, as ops on register types.
#ifndef HLO2CPP_COMPILER_LOOPS_SCALAR_BODIES_H_
#define HLO2CPP_COMPILER_LOOPS_SCALAR_BODIES_H_

#include "compiler/hlo/graph/module.h"
#include "compiler/loops/op_builder.h"

namespace hlo2cpp {

// One element of `op`, an elementwise op on real operands.
Op* LowerElementwise(OpBuilder& builder, const Instruction& op, llvm::ArrayRef<Op*> operands);

// Element `i` of a literal of a real type.
Op* LowerConstant(OpBuilder& builder, const Literal& literal, int64_t i);

// HLO's `convert` of a value to `type`.
Op* LowerConvert(OpBuilder& builder, Op* value, ElementType type);

// Rounds or wraps a value in the register type of `type` to `type` itself.
Op* Narrow(OpBuilder& builder, Op* value, ElementType type);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOOPS_SCALAR_BODIES_H_
