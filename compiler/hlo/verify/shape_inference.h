// What each opcode asks of its operands, attributes and callees, and the shape that it gives.
#ifndef HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_INFERENCE_H_
#define HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_INFERENCE_H_

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// False where only the declared shape says what the op does, as for reshape and convert.
bool CanInferShape(Opcode opcode);

// The shape that `instruction` must have, or what is wrong with it. Whatever the operands leave
// open is read from its declared shape: the type of a dot, the sizes of a dynamic-slice.
llvm::Expected<Shape> InferShape(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_INFERENCE_H_
