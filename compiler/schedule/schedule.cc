#include "compiler/schedule/schedule.h"

#include <utility>

#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/schedule/convolutions.h"
#include "compiler/schedule/epilogues.h"
#include "compiler/schedule/limits.h"
#include "compiler/schedule/long_reductions.h"
#include "compiler/schedule/merge_kernels.h"
#include "compiler/schedule/op_roles.h"
#include "compiler/schedule/placement.h"
#include "compiler/schedule/products.h"
#include "compiler/schedule/storage.h"
#include "compiler/schedule/tiles.h"

namespace hlo2cpp {
namespace {

Instruction* PrepareOp(Module& module, Builder& builder, const Instruction& op) {
  if (op.Is(Opcode::kGetTupleElement) && op.operand(0)->Is(Opcode::kWhile)) {
    const Value state = ValueOf(&op);
    if (IsPassedThrough(*state.op, state.result)) return state.op->operand(state.result);
  }
  if (Instruction* product = CanonicalizeDot(builder, op)) return product;
  if (Instruction* tree = SplitLongReduction(module, builder, op)) return tree;
  return CanonicalizeConvolution(builder, op);
}

// The largest size of array that the whole module can afford to break into scalars.
int64_t ChooseTinyElements(const Module& module) {
  int64_t elements = kMaxTinyElements;
  for (; elements > 1; elements = elements * 2 / 3) {
    int64_t size = 0;
    for (const auto& computation : module.computations) {
      for (const auto& op : computation->instructions) size += UnrolledSize(*op, elements);
    }
    if (size <= kUnrolledBudget) break;
  }
  return elements;
}

}  // namespace

void ChooseRuntimeForms(Module& module) {
  Rewrite(module,
          [&](Builder& builder, Instruction& op) { return PrepareOp(module, builder, op); });
}

Program Schedule(const Module& module) {
  const int64_t tiny_elements = ChooseTinyElements(module);
  return AssignBuffers(module, [&](const Computation& computation, llvm::ArrayRef<Alias> aliases) {
    Results results;
    for (const Instruction* result : ResultsOf(computation))
      results.values.push_back(ValueOf(result));
    for (const auto [result, parameter] : aliases) {
      results.replaced[results.values[result]] = {computation.parameters[parameter]};
    }
    std::vector<Step> steps = MergeKernels(PlaceValues(computation, tiny_elements), results);
    steps = GroupIntoTiles(std::move(steps), results);
    return AttachEpilogues(std::move(steps), results);  // For the products that no tile took.
  });
}

}  // namespace hlo2cpp
