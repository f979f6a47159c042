#include "compiler/passes/analysis/known_values.h"

#include <vector>

#include "compiler/cost/limits.h"
#include "compiler/eval/evaluator.h"
#include "compiler/passes/analysis/graph.h"
#include "llvm/ADT/SetVector.h"

namespace hlo2cpp {

KnownValues::KnownValues(const Module& module) : elements_left_(kMaxEvaluatedElements) {
  const auto is_known = [&](const Instruction* op) { return order_.count(op) != 0; };
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      const bool is_plain = op->literal() != nullptr || op->Is(Opcode::kIota) ||
                            op->Is(Opcode::kReduce) || WorksOnElements(*op) ||
                            MovedOperandCount(*op) > 0;
      if (is_plain && op->shape.is_array() && llvm::all_of(op->operands, is_known) &&
          IsStaticThroughout(*op))
        order_.try_emplace(op.get(), order_.size());
    }
  }
}

const Literal* KnownValues::Of(const Instruction& array) {
  if (array.literal() != nullptr) return array.literal();
  if (order_.count(&array) == 0) return nullptr;
  const auto [answer, is_new] = answers_.try_emplace(&array);
  if (!is_new) return answer->second.get();

  llvm::SetVector<const Instruction*> needed;
  needed.insert(&array);
  for (size_t i = 0; i < needed.size() && elements_left_ >= 0; ++i) {
    elements_left_ -= needed[i]->shape.element_count().value();
    needed.insert(needed[i]->operands.begin(), needed[i]->operands.end());
  }
  if (elements_left_ < 0) return nullptr;
  auto steps = needed.takeVector();
  llvm::sort(steps, [&](const Instruction* a, const Instruction* b) {
    return order_.lookup(a) < order_.lookup(b);
  });

  llvm::DenseMap<const Instruction*, std::unique_ptr<Literal>> values;
  for (const Instruction* op : steps) {
    llvm::SmallVector<const Literal*> operands;
    for (const Instruction* operand : op->operands) operands.push_back(values[operand].get());
    llvm::Expected<std::vector<Literal>> result = EvaluateInstruction(*op, operands);
    if (!result) {
      llvm::consumeError(result.takeError());  // Its reducer calls something of the user's.
      return nullptr;
    }
    values[op] = std::make_unique<Literal>(std::move(result->front()));
  }
  answer->second = std::move(values[&array]);
  return answer->second.get();
}

}  // namespace hlo2cpp
