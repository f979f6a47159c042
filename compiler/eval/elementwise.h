// The elementwise ops, one element at a time.
#ifndef HLO2CPP_COMPILER_EVAL_ELEMENTWISE_H_
#define HLO2CPP_COMPILER_EVAL_ELEMENTWISE_H_

#include <array>
#include <cstdint>

#include "compiler/eval/element.h"
#include "compiler/hlo/graph/module.h"

namespace hlo2cpp::eval {

enum class Order : uint8_t { kLess, kEqual, kGreater, kUnordered };

// Complex numbers are ordered by their real parts, and then by their imaginary ones.
Order Compare(ElementType type, Element a, Element b);
// Differs for real floats: -nan < -inf < -0 < +0 < inf < nan, and only equal bits are equal.
Order CompareTotally(ElementType type, Element a, Element b);

// An element of each operand. Those beyond the op's arity are zero.
using ElementOperands = std::array<Element, 3>;

// `type` is that of the last operand.
Element ApplyElementwise(Opcode opcode, const Attributes& attributes, ElementType type,
                         ElementType result_type, const ElementOperands& operands);

inline Element ApplyElementwise(const Instruction& instruction, const ElementOperands& operands) {
  return ApplyElementwise(instruction.opcode, instruction.attributes,
                          instruction.operands.back()->type(), instruction.type(), operands);
}

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_ELEMENTWISE_H_
