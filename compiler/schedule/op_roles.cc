#include "compiler/schedule/op_roles.h"

#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/routines/routines.h"
#include "compiler/schedule/filled_state.h"

namespace hlo2cpp {
namespace {

// An update at a known place is a select between two arrays, which is best unless it is small.
bool IsUpdatedInPlace(const Instruction& update, int64_t scalarized_elements) {
  const int64_t whole = update.shape.element_count().max();
  return !ConstantStarts(update) || (whole > scalarized_elements &&
                                     2 * update.operand(1)->shape.element_count().max() < whole);
}

// The value that `value` was before any updates in place.
Value BeforeUpdates(Value value) {
  while (value.op->Is(Opcode::kDynamicUpdateSlice) || value.op->Is(Opcode::kScatter) ||
         value.op->Is(Opcode::kWhile)) {
    value = ValueOf(value.op->operand(value.result));
  }
  return value;
}

// Ties each result that some branch makes by updating an operand, or by leaving it alone.
std::vector<Tie> ConditionalTies(const Instruction& conditional) {
  std::vector<Tie> ties;
  for (int result = 0; result < ResultCount(conditional); ++result) {
    for (const Computation* branch : conditional.callees) {
      const Instruction& origin = *BeforeUpdates(ValueOf(ResultsOf(*branch)[result])).op;
      if (!origin.Is(Opcode::kParameter)) continue;
      const Value operand = ValueOf(conditional.operand(origin.Get<ParameterNumber>().number + 1));
      if (llvm::any_of(ties, [&](const Tie& tie) { return tie.operand == operand; })) continue;
      ties.push_back({operand, {&conditional, result}});
      break;
    }
  }
  return ties;
}

}  // namespace

bool MovesData(const Instruction& op) {
  return MovedOperandCount(op) > 0 || op.Is(Opcode::kGetTupleElement) || op.Is(Opcode::kIota);
}

std::optional<Step::Kind> OwnStepKind(const Instruction& op, int64_t scalarized_elements) {
  using Form = LoopStep::Form;
  if (IsControlFlow(op)) return ControlStep();
  if (IsRoutine(op)) return RoutineStep();
  if (op.Is(Opcode::kScalarGraph)) return ScalarGraphStep();
  if (op.Is(Opcode::kScatter)) return LoopStep{Form::kScatter};
  if (op.Is(Opcode::kDynamicUpdateSlice) && IsUpdatedInPlace(op, scalarized_elements))
    return LoopStep{Form::kUpdate};
  if (AsScan(op)) return LoopStep{Form::kScan};
  return std::nullopt;
}

std::vector<Tie> TiesOf(const Instruction& op) {
  if (op.Is(Opcode::kConditional)) return ConditionalTies(op);
  std::vector<Tie> ties;
  for (int result = 0; result < ResultCount(op); ++result) {
    if (op.Is(Opcode::kDynamicUpdateSlice) || op.Is(Opcode::kScatter) ||
        (op.Is(Opcode::kWhile) && !IsPassedThrough(op, result) && !IsFilledByLoop(op, result))) {
      ties.push_back({ValueOf(op.operand(result)), {&op, result}});
    }
  }
  return ties;
}

}  // namespace hlo2cpp
