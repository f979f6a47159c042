#include "compiler/passes/optimize/narrow_indices.h"

#include "compiler/passes/analysis/integer_ranges.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

constexpr ElementType kWide = ElementType::kS64;
constexpr ElementType kNarrow = ElementType::kS32;

bool IsWide(const Instruction* value) { return value->shape.is_array() && value->type() == kWide; }

// Whether the op gives the same on narrow integers, if they hold its operands and its result.
bool IgnoresWidth(const Instruction& op) {
  // Of the elementwise ops, only those that do have a range that is known.
  const bool computes = IsElementwise(op.opcode) && !op.Is(Opcode::kConvert) &&
                        (IsWide(&op) || op.Is(Opcode::kCompare));
  return computes || op.Is(Opcode::kIota) || op.Is(Opcode::kGather) ||
         (op.Is(Opcode::kScatter) && !IsWide(&op) && op.shape.is_array());
}

}  // namespace

bool NarrowIndices(Module& module) {
  const IntegerRanges ranges(module);
  const auto fits = [&](const Instruction* value) {
    return !IsWide(value) || ranges.Of(*value)->Fits(kNarrow);
  };
  llvm::DenseSet<const Instruction*> narrowed;
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      // Scalars gain nothing, and loops are recognised by their counters.
      if (IgnoresWidth(*op) && op->shape.element_count().max() > 1 &&
          (IsWide(op.get()) || llvm::any_of(op->operands, IsWide)) && fits(op.get()) &&
          llvm::all_of(op->operands, fits))
        narrowed.insert(op.get());
    }
  }
  return Rewrite(module, [&](Builder& builder, Instruction& op) -> Instruction* {
    if (!narrowed.erase(&op)) return nullptr;
    llvm::SmallVector<Instruction*> operands;
    for (Instruction* operand : op.operands)
      operands.push_back(IsWide(operand) ? builder.Convert(operand, kNarrow) : operand);
    Instruction* narrow = builder.Clone(op, operands);
    if (IsWide(&op)) narrow->shape = op.shape.WithType(kNarrow);
    return builder.Convert(narrow, op.type());
  });
}

}  // namespace hlo2cpp
