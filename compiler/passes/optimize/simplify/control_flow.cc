// Tuples, conditionals and loops.
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "compiler/passes/rewriting/callees.h"

namespace hlo2cpp {
namespace {

// The argument that every branch of `conditional` returns as result `index`; otherwise null.
Instruction* ArgumentFromEveryBranch(const Instruction& conditional, int64_t index) {
  Instruction* common = nullptr;
  for (const Computation* branch : conditional.callees) {
    const auto* parameter = branch->root->operand(index)->GetIf<ParameterNumber>();
    if (parameter == nullptr) return nullptr;
    Instruction* argument = Arguments(conditional)[parameter->number];
    if (common != nullptr && common != argument) return nullptr;
    common = argument;
  }
  return common;
}

Instruction* KnownTupleElement(const Instruction& element) {
  const Instruction& tuple = *element.operand(0);
  const int64_t index = element.Get<TupleIndex>().index;
  if (tuple.Is(Opcode::kTuple) || (tuple.Is(Opcode::kWhile) && IsInvariantArgument(tuple, index))) {
    return tuple.operand(index);
  }
  return tuple.Is(Opcode::kConditional) ? ArgumentFromEveryBranch(tuple, index) : nullptr;
}

Instruction* ConditionalWithKnownBranch(Builder& builder, Instruction& conditional) {
  const Instruction& selector = *conditional.operand(0);
  const auto last = static_cast<int64_t>(conditional.callees.size()) - 1;
  const std::optional<int64_t> value = last == 0 ? 0 : SplatInteger(selector);
  if (!value) return nullptr;
  int64_t branch = selector.type() == ElementType::kPred ? 1 - *value : *value;
  if (branch < 0 || branch > last) branch = last;
  return InlineBody(builder, *conditional.callees[branch], Arguments(conditional));
}

Instruction* ConditionalOnConvertedPredicate(Builder& builder, Instruction& conditional) {
  const Instruction& selector = *conditional.operand(0);
  if (conditional.callees.size() != 2 || !selector.Is(Opcode::kConvert) ||
      selector.operand(0)->type() != ElementType::kPred) {
    return nullptr;
  }
  Instruction* direct = builder.Clone(conditional, conditional.operands);
  direct->operands[0] = selector.operand(0);
  std::swap(direct->callees[0], direct->callees[1]);
  return direct;
}

Instruction* LoopThatDoesNotRepeat(Builder& builder, Instruction& loop) {
  if (SplatInteger(*loop.callees[0]->root) == 0) return builder.Tuple(loop.operands);
  const auto counted = AsCountedLoop(loop);
  if (!counted || (counted->trip_count != 0 && counted->trip_count != 1)) return nullptr;
  return counted->trip_count == 0 ? builder.Tuple(loop.operands)
                                  : InlineBody(builder, *loop.callees[1], loop.operands);
}

}  // namespace

Instruction* SimplifyControlFlow(Builder& builder, Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kConditional:
      return FirstThatFits({ConditionalWithKnownBranch, ConditionalOnConvertedPredicate}, builder,
                           instruction);
    case Opcode::kGetTupleElement:
      return KnownTupleElement(instruction);
    case Opcode::kWhile:
      return LoopThatDoesNotRepeat(builder, instruction);
    default:
      return nullptr;
  }
}

}  // namespace hlo2cpp
