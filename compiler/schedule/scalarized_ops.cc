#include "compiler/schedule/scalarized_ops.h"

#include <vector>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/index/index_maps.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntEqClasses.h"

namespace hlo2cpp {
namespace {

// The number of scalar ops that `op` would become; 0 if it is not for scalar code.
int64_t UnrolledSize(const Instruction& op, int64_t scalarized_elements) {
  const Extents reduction = ReductionSizes(op);
  const bool computes = IsElementwise(op.opcode) || op.Is(Opcode::kBitcastConvert) ||
                        op.Is(Opcode::kReduce) || !reduction.empty() || op.Is(Opcode::kDot) ||
                        op.Is(Opcode::kReduceWindow);
  if (!computes || !IsStatic(op) || Product(SizesOf(op)).value() > scalarized_elements) return 0;
  for (const Instruction* operand : op.operands) {
    if (operand->shape.element_count().value() > scalarized_elements) return 0;
  }
  if (IsBestInVectors(op)) return 0;
  const int64_t size = Product(SizesOf(op)).value() * Product(reduction).value();
  return size <= kMaxUnrolledTrips * scalarized_elements ? size : 0;
}

// The elementwise ops that link one vector math function to another, as in the gates of a small
// recurrent network. As scalar code they would store their elements before each function, and its
// load of a vector would wait for those.
llvm::DenseSet<const Instruction*> OpsAmongMathFunctions(const Computation& computation) {
  llvm::DenseMap<const Instruction*, unsigned> numbers;
  llvm::IntEqClasses linked;  // llvm::EquivalenceClasses would recurse down a long chain.
  for (const auto& op : computation.instructions) {
    if (!IsElementwise(op->opcode)) continue;
    const unsigned number = numbers.size();
    numbers[op.get()] = number;
    linked.grow(number + 1);
    for (const Instruction* operand : op->operands) {
      if (IsElementwise(operand->opcode)) linked.join(numbers.lookup(operand), number);
    }
  }
  linked.compress();
  std::vector<int> math_functions(linked.getNumClasses());
  for (const auto& [op, number] : numbers) {
    if (IsBestInVectors(*op)) ++math_functions[linked[number]];
  }
  llvm::DenseSet<const Instruction*> ops;
  for (const auto& [op, number] : numbers) {
    if (math_functions[linked[number]] > 1) ops.insert(op);
  }
  return ops;
}

}  // namespace

int64_t ChooseScalarizedElements(const Module& module) {
  int64_t elements = kMaxScalarizedElements;
  for (; elements > 1; elements = elements * 2 / 3) {
    int64_t size = 0;
    for (const auto& computation : module.computations) {
      for (const auto& op : computation->instructions) size += UnrolledSize(*op, elements);
    }
    if (size <= kUnrolledBudget) break;
  }
  return elements;
}

llvm::DenseSet<const Instruction*> ScalarizedOps(const Computation& computation,
                                                 int64_t scalarized_elements) {
  const auto in_vectors = OpsAmongMathFunctions(computation);
  llvm::DenseSet<const Instruction*> ops;
  for (const auto& op : computation.instructions) {
    if (UnrolledSize(*op, scalarized_elements) > 0 && !in_vectors.contains(op.get()))
      ops.insert(op.get());
  }
  return ops;
}

bool IsBestInVectors(const Instruction& op) {
  return IsMathFunction(op.opcode) && Product(SizesOf(op)).max() > kMaxScalarMathCalls;
}

}  // namespace hlo2cpp
