// Constant folding, of the ops that give the same bits here as in the generated code.
#include <algorithm>
#include <deque>
#include <utility>

#include "compiler/eval/evaluator.h"
#include "compiler/passes/analysis/exact_folding.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace hlo2cpp {
namespace {

// The largest broadcast or iota that is written out to fold its user, unless a constant is larger.
constexpr int64_t kLargestExpansion = 4096;

enum class Folding : uint8_t { kNever, kMoves, kComputes };

Folding FoldingOf(const Instruction& op) {
  // Written out, a broadcast would only take more room.
  if (MovedOperandCount(op) > 0)
    return op.Is(Opcode::kBroadcast) ? Folding::kNever : Folding::kMoves;
  const bool is_exact = op.Is(Opcode::kReduce) || op.Is(Opcode::kScatter)
                            ? !IsFloat(op.type()) && IsScalarComputation(*op.callees[0])
                            : WorksOnElements(op) && FoldsExactly(op.opcode, op.type());
  return is_exact ? Folding::kComputes : Folding::kNever;
}

bool HasDenormal(const Literal* literal) {
  return IsFloat(literal->type()) &&
         llvm::any_of(llvm::seq<int64_t>(0, literal->size()),
                      [&](int64_t i) { return IsDenormal(literal->type(), literal->GetBits(i)); });
}

bool IsExpandable(const Instruction& value) {
  return value.Is(Opcode::kIota) ||
         (value.Is(Opcode::kBroadcast) && value.operand(0)->literal() != nullptr);
}

// The number of elements that folding `op` visits, if it has constant operands and does not grow.
std::optional<int64_t> FoldingWork(const Instruction& op, Folding folding) {
  int64_t stored_bytes = 0;
  int64_t expanded = 0;
  int64_t work = op.shape.element_count().value();
  for (const Instruction* operand : op.operands) {
    const int64_t size = operand->shape.element_count().value();
    if (operand->literal() != nullptr) {
      stored_bytes += operand->shape.byte_count().value();
      if (folding == Folding::kComputes) work += size;
    } else if (IsExpandable(*operand)) {
      expanded = std::max(expanded, size);
      work += size;
    } else {
      return std::nullopt;
    }
  }
  if (!IsTiny(op.shape) && op.shape.byte_count().value() > stored_bytes) return std::nullopt;
  if (expanded > std::max(kLargestExpansion, stored_bytes)) return std::nullopt;
  return work;
}

std::optional<Literal> TryEvaluate(const Instruction& op, llvm::ArrayRef<const Literal*> operands) {
  auto results = EvaluateInstruction(op, operands);
  if (results) return std::move(results->front());
  llvm::consumeError(results.takeError());  // The op is then left for run time.
  return std::nullopt;
}

Instruction* SplatConstant(Builder& builder, const Literal& literal) {
  if (literal.size() <= 1 || !literal.IsSplat()) return nullptr;
  return builder.SplatBits(literal.shape(), literal.GetBits(0));
}

}  // namespace

Instruction* FoldConstants(Builder& builder, Instruction& instruction, int64_t& budget) {
  if (!instruction.shape.is_array() || IsComplex(instruction.type())) return nullptr;
  if (const Literal* literal = instruction.literal()) return SplatConstant(builder, *literal);
  const Folding folding = FoldingOf(instruction);
  if (folding == Folding::kNever || !IsStaticThroughout(instruction)) return nullptr;
  const auto work = FoldingWork(instruction, folding);
  if (!work) return nullptr;
  if (*work > 4 * kTinyArray) {  // Less is a constant cost for each instruction.
    if (*work > budget) return nullptr;
    budget -= *work;
  }

  std::deque<Literal> expansions;
  llvm::SmallVector<const Literal*> operands;
  for (const Instruction* operand : instruction.operands) {
    if (operand->literal() != nullptr) {
      operands.push_back(operand->literal());
      continue;
    }
    auto expansion = operand->Is(Opcode::kIota)
                         ? TryEvaluate(*operand, {})
                         : TryEvaluate(*operand, operand->operand(0)->literal());
    if (!expansion) return nullptr;
    operands.push_back(&expansions.emplace_back(std::move(*expansion)));
  }
  const bool computes = folding == Folding::kComputes;
  if (computes && llvm::any_of(operands, HasDenormal)) return nullptr;
  auto result = TryEvaluate(instruction, operands);
  if (!result || (computes && HasDenormal(&*result))) return nullptr;
  return builder.Constant(std::move(*result));
}

}  // namespace hlo2cpp
