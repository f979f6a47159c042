// What each opcode asks of its operands, attributes and callees, and the shape that it gives.
#ifndef HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_INFERENCE_H_
#define HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_INFERENCE_H_

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// False where only the declared shape says what the op does, as for reshape and convert.
bool CanInferShape(Opcode opcode);

// The shape that `instruction` must have, or what is wrong with it. Whatever the operands leave
// open is read from its declared shape: the type of a dot, the sizes of a dynamic-slice.
llvm::Expected<Shape> InferShape(const Instruction& instruction);

// What the rule of an instruction asks of sizes that are chosen at run time.
struct SizeNeeds {
  struct Operand {
    size_t number;
    Extents sizes;
  };

  // Pairs whose first must be at most its second, and which the rule can neither prove nor
  // disprove.
  std::vector<std::pair<Extent, Extent>> inequalities;
  // If the rule failed on an operand's sizes, those that it wanted.
  std::optional<Operand> operand;
};

SizeNeeds NeedsOf(const Instruction& instruction);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_INFERENCE_H_
