// Functions of complex arrays, as elementwise HLO on their parts. None overflows or underflows on
// the way to a result that does not, and signed zeros choose the side of a branch cut.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_COMPLEX_MATH_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_COMPLEX_MATH_H_

#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/opcode.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {

struct ComplexExpr {
  Expr re;
  Expr im;
};

// For the elementwise opcodes that take complex numbers to a complex number.
ComplexExpr Apply(Opcode opcode, ComplexExpr z);
ComplexExpr Apply(Opcode opcode, ComplexExpr z, ComplexExpr w);

// Orders by real parts, then by imaginary parts.
Expr Compare(Direction direction, ComplexExpr z, ComplexExpr w);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_COMPLEX_MATH_H_
