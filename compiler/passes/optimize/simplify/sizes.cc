// Integer arithmetic on sizes and constants, which becomes one `size` if it cannot wrap.
#include <optional>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/integer_ranges.h"
#include "compiler/passes/optimize/simplify/rules.h"

namespace hlo2cpp {
namespace {

// A product can square the length of an expression, so a long one is left to the generated code.
constexpr int64_t kMaxComplexity = 12;

std::optional<Extent> OfUnary(Opcode opcode, Extent x) {
  switch (opcode) {
    case Opcode::kAbs:
      return Max(x, -x);
    case Opcode::kConvert:
      return x;
    case Opcode::kNegate:
      return -x;
    case Opcode::kNot:
      return -x - 1;
    case Opcode::kSign:
      return Min(Max(x, -1), 1);
    default:
      return std::nullopt;
  }
}

std::optional<Extent> OfBinary(Opcode opcode, Extent a, Extent b) {
  // Only then does HLO's division round down.
  const bool is_natural_division = a.min() >= 0 && b.min() > 0;
  switch (opcode) {
    case Opcode::kAdd:
      return a + b;
    case Opcode::kSubtract:
      return a - b;
    case Opcode::kMultiply:
      if (!RangeOfBinary(opcode, ElementType::kS64, {a.min(), a.max()}, {b.min(), b.max()}))
        return std::nullopt;
      return a * b;
    case Opcode::kDivide:
      return is_natural_division ? std::optional(FloorDiv(a, b)) : std::nullopt;
    case Opcode::kRemainder:
      return is_natural_division ? std::optional(Mod(a, b)) : std::nullopt;
    case Opcode::kMaximum:
      return Max(a, b);
    case Opcode::kMinimum:
      return Min(a, b);
    default:
      return std::nullopt;
  }
}

}  // namespace

Instruction* SimplifySizes(Builder& builder, Instruction& instruction) {
  if (!IsElementwise(instruction.opcode) || !IsInteger(instruction.type())) return nullptr;
  Extents operands;
  for (const Instruction* operand : instruction.operands) {
    const std::optional<Extent> size = SplatExtent(*operand);
    if (!size || !Holds(ElementType::kS64, *size) || size->complexity() > kMaxComplexity)
      return nullptr;
    operands.push_back(*size);
  }
  if (operands.is_static() || operands.size() > 2) return nullptr;
  const std::optional<Extent> result = operands.size() == 1
                                           ? OfUnary(instruction.opcode, operands[0])
                                           : OfBinary(instruction.opcode, operands[0], operands[1]);
  return result && Holds(instruction.type(), *result)
             ? builder.SplatSize(instruction.shape, *result)
             : nullptr;
}

}  // namespace hlo2cpp
