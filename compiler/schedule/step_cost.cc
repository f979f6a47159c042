#include "compiler/schedule/step_cost.h"

#include <algorithm>
#include "compiler/cost/cost_model.h"
#include "compiler/cost/scalar_graph_cost.h"
#include "compiler/index/index_maps.h"
#include "compiler/schedule/op_roles.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {
namespace {

bool KeepsRowsWhole(const Instruction& op) {
  const int64_t last = op.shape.rank() - 1;
  if (last < 0) return true;
  if (op.Is(Opcode::kTranspose)) return op.dimensions().back() == last;
  if (op.Is(Opcode::kGather)) return llvm::is_contained(op.Get<IndexingDims>().window_dims, last);
  return !op.Is(Opcode::kSlice) || op.Get<SliceBounds>().strides.back() == 1;
}

}  // namespace

int64_t ExpectedTrips(const Instruction& op) {
  const Extent trips = op.Get<TripLimit>().trips;
  return trips != TripLimit::kNone ? trips.max() : kGuessedTrips;
}

double CostOf(const Instruction& op) {
  if (IsElementwise(op.opcode))
    return Info(op.opcode).cost + (IsNarrowFloat(op.type()) ? kNarrowingCost : 0);
  if (MovesData(op)) {
    if (!KeepsRowsWhole(op)) return kScatteredLoadCost;
    return op.operands.size() > 1 && !op.Is(Opcode::kDynamicSlice) ? 0.5 : 0;
  }
  double each = 1;
  for (const Computation* callee : op.callees) {
    for (const auto& instruction : callee->instructions) each += Info(instruction->opcode).cost;
  }
  return each * static_cast<double>(op.Is(Opcode::kMapWhile) ? ExpectedTrips(op)
                                                             : Product(ReductionSizes(op)).max());
}

double CyclesOf(const Step& step, const Machine& machine) {
  double cycles = 0;
  if (const auto* tiled = step.GetIf<TiledStep>()) {
    for (const Step& part : tiled->parts) cycles += CyclesOf(part, machine);
    return cycles;
  }
  if (const auto* code = step.op().GetIf<ScalarCode>())
    return CostOf(*code->graph).ops / kOpsPerCycle;
  const int64_t width = ByteWidth(RealType(step.writes.back().shape().type()));
  const bool is_scalar = step.Is(LoopStep::Form::kUnrolled) || Product(step.sizes) == 1;
  cycles = is_scalar && step.GetIf<LoopStep>() != nullptr && step.loops().reduction_trips.empty()
               ? step.work / kOpsPerCycle
               : VectorCycles(step.work, width);
  llvm::SmallDenseMap<Value, int64_t> elements;
  for (Value value : step.writes)
    elements[value] =
        step.ties.empty() ? value.shape().element_count().max() : Product(step.sizes).max();
  for (const Read& read : step.reads) {
    const bool is_picked = read.depends_on_data && step.GetIf<LoopStep>() != nullptr;
    elements[read.value] = std::min(is_picked ? Product(step.sizes).max() : INT64_MAX,
                                    read.value.shape().element_count().max());
  }
  int64_t bytes = 0;
  for (const auto& [value, count] : elements) bytes += count * ByteWidth(value.shape().type());
  return KernelCycles(machine, cycles, static_cast<double>(bytes));
}

}  // namespace hlo2cpp
