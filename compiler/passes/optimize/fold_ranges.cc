#include "compiler/passes/optimize/fold_ranges.h"

#include "compiler/passes/analysis/integer_ranges.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// Which operand of `op` is always its result.
std::optional<size_t> DecidingOperand(const Instruction& op, const IntegerRanges& ranges) {
  if (op.operands.size() != 2) return std::nullopt;
  const auto a = ranges.BoundsOf(*op.operand(0));
  const auto b = ranges.BoundsOf(*op.operand(1));
  if (!a || !b) return std::nullopt;
  if (op.Is(Opcode::kRemainder) && a->min.min() >= 0 && StaysBelow(*a, *b, /*may_meet=*/false))
    return 0;
  if (!op.Is(Opcode::kMinimum) && !op.Is(Opcode::kMaximum)) return std::nullopt;
  const bool is_first_least = StaysBelow(*a, *b, /*may_meet=*/true);
  if (!is_first_least && !StaysBelow(*b, *a, /*may_meet=*/true)) return std::nullopt;
  return is_first_least == op.Is(Opcode::kMinimum) ? 0 : 1;
}

}  // namespace

bool FoldRanges(Module& module) {
  // Decides everything first, since the ranges are those of the module as it is now.
  const IntegerRanges ranges(module);
  llvm::DenseMap<const Instruction*, int64_t> values;
  llvm::DenseMap<const Instruction*, size_t> deciding_operands;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      if (!IsElementwise(op->opcode)) continue;
      if (const auto range = ranges.Of(*op); range && range->min == range->max) {
        values[op.get()] = range->min;
      } else if (const auto operand = DecidingOperand(*op, ranges)) {
        deciding_operands[op.get()] = *operand;
      }
    }
  }
  return Rewrite(module, [&](Builder& builder, Instruction& op) -> Instruction* {
    if (const auto value = values.find(&op); value != values.end()) {
      return builder.SplatBits(op.shape, value->second);
    }
    const auto operand = deciding_operands.find(&op);
    return operand != deciding_operands.end() ? op.operand(operand->second) : nullptr;
  });
}

}  // namespace hlo2cpp
