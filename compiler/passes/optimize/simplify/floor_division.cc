// NumPy's `//` and `%` round down, and HLO's round towards zero, so front ends correct the one into
// the other. By a positive constant, there is a shorter way.
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "compiler/passes/rewriting/expression.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

struct Division {
  Instruction* dividend;
  int64_t divisor;

  bool Is(Opcode opcode, const Instruction& op) const {
    return op.Is(opcode) && op.operand(0) == dividend && SplatInteger(*op.operand(1)) == divisor;
  }
};

// What `op` compares with `number`, or null.
const Instruction* Compared(const Instruction& op, Direction direction, int64_t number) {
  const bool matches = op.Is(Opcode::kCompare) && op.Get<Comparison>().direction == direction &&
                       SplatInteger(*op.operand(1)) == number;
  return matches ? op.operand(0) : nullptr;
}

bool TestsInexact(const Instruction& test, Division division) {
  const Instruction* remainder = Compared(test, Direction::kNe, 0);
  return remainder != nullptr && division.Is(Opcode::kRemainder, *remainder);
}

// Given that the division is inexact.
bool TestsNegative(const Instruction& test, Division division) {
  if (const Instruction* sign = Compared(test, Direction::kNe, 1))
    return sign->Is(Opcode::kSign) && sign->operand(0) == division.dividend;
  const Instruction* value = Compared(test, Direction::kLt, 0);
  return value != nullptr &&
         (value == division.dividend || division.Is(Opcode::kRemainder, *value));
}

Expr FloorQuotient(Expr x, int64_t divisor) {
  if (llvm::isPowerOf2_64(divisor)) return x >> llvm::Log2_64(divisor);
  // The complement of a negative number is one less than its size.
  const Expr sign = x >> (BitWidth(x.type()) - 1);
  const Expr size = (x ^ sign).Bitcast(UnsignedType(BitWidth(x.type())));
  return (size / size.SplatBits(divisor)).Bitcast(x.type()) ^ sign;
}

}  // namespace

Instruction* SimplifyFloorDivision(Builder& builder, Instruction& instruction) {
  if (!instruction.Is(Opcode::kSelect) || !IsSigned(instruction.type())) return nullptr;
  const Instruction& test = *instruction.operand(0);
  const Instruction& corrected = *instruction.operand(1);
  const Instruction& truncated = *instruction.operand(2);
  const bool is_quotient = truncated.Is(Opcode::kDivide);
  if (!test.Is(Opcode::kAnd) || (!is_quotient && !truncated.Is(Opcode::kRemainder))) return nullptr;
  const Division division{truncated.operand(0), SplatInteger(*truncated.operand(1)).value_or(0)};
  const auto tests = [&](size_t first) {
    return TestsNegative(*test.operand(first), division) &&
           TestsInexact(*test.operand(1 - first), division);
  };
  if (division.divisor <= 0 || !corrected.Is(Opcode::kAdd) || corrected.operand(0) != &truncated ||
      SplatInteger(*corrected.operand(1)) != (is_quotient ? -1 : division.divisor) ||
      !(tests(0) || tests(1)))
    return nullptr;

  const Expr x(builder, division.dividend);
  if (is_quotient) return FloorQuotient(x, division.divisor).get();
  if (llvm::isPowerOf2_64(division.divisor)) return (x & x.SplatBits(division.divisor - 1)).get();
  const Expr divisor = x.SplatBits(division.divisor);
  return (x - FloorQuotient(x, division.divisor) * divisor).get();
}

}  // namespace hlo2cpp
