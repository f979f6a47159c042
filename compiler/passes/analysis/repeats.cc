#include "compiler/passes/analysis/repeats.h"

#include <vector>

#include "compiler/hlo/graph/movement.h"
#include "compiler/index/index_maps.h"

namespace hlo2cpp {

Instruction* StaticSource(Instruction* array) {
  for (; !array->shape.is_static(); array = array->operand(0)) {
    if (array->Is(Opcode::kSlice) || (!IsRearrangement(*array) && !array->Is(Opcode::kConvert)))
      return nullptr;
  }
  return array;
}

Instruction* SourceOfRepeatedMatrix(Instruction* batch) {
  const Shape& shape = batch->shape;
  const bool repeats = shape.rank() == 3 && shape.dim(1).is_static() && shape.dim(2).is_static() &&
                       RepeatCount(*batch, 0) == shape.dim(0);
  return repeats ? StaticSource(batch) : nullptr;
}

Extent RepeatCount(const Instruction& array, int64_t dim, const Instruction* through,
                   size_t operand) {
  std::vector<const Instruction*> moves;
  for (const Instruction* op = &array;
       IsRearrangement(*op) || op->Is(Opcode::kConvert) || op == through;
       op = op->operand(op == through ? operand : 0)) {
    if (IsRearrangement(*op)) moves.push_back(op);
  }
  if (llvm::none_of(moves, [](const Instruction* op) { return op->Is(Opcode::kBroadcast); }))
    return 1;

  const Extent size = array.shape.dim(dim);
  const auto has_runs_of = [&](Extent count) {
    Position position = VariablePosition(array.shape.dims());
    position[dim] =
        Index::Variable(static_cast<VariableId>(dim), {0, *ExactQuotient(size, count) - 1}) *
            count +
        Index::Variable(kFirstInnerVariable, {0, count - 1});
    for (const Instruction* move : moves) position = OperandAccess(*move, 0, position).position;
    return llvm::none_of(position,
                         [](const Index& index) { return index.Uses(kFirstInnerVariable); });
  };
  if (!size.is_static() && has_runs_of(size)) return size;
  const int64_t factor = size.common_factor();
  int64_t most = 1;
  for (int64_t divisor = 1; divisor * divisor <= factor; ++divisor) {
    if (factor % divisor != 0) continue;
    if (has_runs_of(factor / divisor)) return factor / divisor;
    if (has_runs_of(divisor)) most = divisor;
  }
  return most;
}

}  // namespace hlo2cpp
