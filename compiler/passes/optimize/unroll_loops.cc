#include "compiler/passes/optimize/unroll_loops.h"

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// Whether the instruction adds no code of its own.
bool IsFree(const Instruction& op) {
  return op.Is(Opcode::kParameter) || op.Is(Opcode::kConstant) || op.Is(Opcode::kSize) ||
         op.Is(Opcode::kTuple) || op.Is(Opcode::kGetTupleElement) || op.Is(Opcode::kBroadcast) ||
         op.Is(Opcode::kReshape);
}

bool GainsFromUnrolling(const Instruction& op) {
  if (IsControlFlow(op)) return false;
  if (IsFree(op) || WorksOnElements(op) || op.Is(Opcode::kIota)) return true;
  if (op.Is(Opcode::kSlice) || op.Is(Opcode::kDynamicSlice)) return IsTiny(op.shape);
  if (op.Is(Opcode::kDynamicUpdateSlice)) return IsTiny(op.operand(1)->shape);
  return llvm::all_of(op.shape.Leaves(), IsTiny) &&
         llvm::all_of(op.operands, [](const Instruction* input) { return IsTiny(input->shape); });
}

Instruction* Unroll(Builder& builder, Instruction& loop) {
  if (!loop.Is(Opcode::kWhile)) return nullptr;
  const auto counted = AsCountedLoop(loop);
  if (!counted || !counted->trip_count.is_static()) return nullptr;
  const int64_t trips = counted->trip_count.value();
  if (trips > kMaxUnrolledWhileTrips) return nullptr;
  const Computation& body = *loop.callees[1];
  int64_t size = 0;
  for (const auto& op : body.instructions) {
    if (!GainsFromUnrolling(*op)) return nullptr;
    if (!IsFree(*op)) ++size;
  }
  if (size * trips > kMaxCodeGrowth) return nullptr;
  Instruction* state = builder.Tuple(loop.operands);
  for (int64_t trip = 0; trip < trips; ++trip) {
    state = InlineBody(builder, body, state->operands);
  }
  return state;
}

}  // namespace

bool UnrollLoops(Module& module) {
  bool changed = false;
  // Callers first: an outer loop is judged once its unrolled inner loops have been simplified.
  for (const auto& computation : llvm::reverse(module.computations)) {
    changed |= Rewrite(*computation, Unroll);
  }
  if (changed) RemoveDeadCode(module);
  return changed;
}

}  // namespace hlo2cpp
