// The elementwise ops whose meaning depends on the family of their operands' type. A unary op
// ignores `b`.
#ifndef HLO2CPP_COMPILER_EVAL_ARITHMETIC_H_
#define HLO2CPP_COMPILER_EVAL_ARITHMETIC_H_

#include "compiler/eval/element.h"
#include "compiler/hlo/graph/attributes.h"
#include "compiler/hlo/graph/opcode.h"

namespace hlo2cpp::eval {

// Of integers and pred.
Element IntegerOp(Opcode opcode, ElementType type, Element a, Element b);
Element FloatOp(Opcode opcode, ElementType type, Element a, Element b);
Element ComplexOp(Opcode opcode, ElementType type, Element a, Element b);

// a * b + c in a real float type, rounded once.
Element MultiplyAdd(ElementType type, Element a, Element b, Element c);
Element ReducePrecision(ElementType type, Element element, const Precision& precision);

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_ARITHMETIC_H_
