#include "compiler/passes/analysis/repeats.h"

#include <vector>

#include "compiler/index/index_maps.h"

namespace hlo2cpp {

bool IsRearrangement(const Instruction& op) {
  return op.Is(Opcode::kReshape) || op.Is(Opcode::kTranspose) || op.Is(Opcode::kSlice) ||
         op.Is(Opcode::kBroadcast);
}

int64_t RepeatCount(const Instruction& array, int64_t dim, const Instruction* through,
                    size_t operand) {
  std::vector<const Instruction*> moves;
  for (const Instruction* op = &array;
       IsRearrangement(*op) || op->Is(Opcode::kConvert) || op == through;
       op = op->operand(op == through ? operand : 0)) {
    if (IsRearrangement(*op)) moves.push_back(op);
  }
  if (llvm::none_of(moves, [](const Instruction* op) { return op->Is(Opcode::kBroadcast); }))
    return 1;

  const int64_t size = array.shape.dim(dim);
  const auto has_runs_of = [&](int64_t count) {
    Position position = VariablePosition(array.shape.dims());
    position[dim] = Index::Variable(static_cast<VariableId>(dim), {0, size / count - 1}) * count +
                    Index::Variable(kFirstInnerVariable, {0, count - 1});
    for (const Instruction* move : moves) position = OperandAccess(*move, 0, position).position;
    return llvm::none_of(position,
                         [](const Index& index) { return index.Uses(kFirstInnerVariable); });
  };
  int64_t most = 1;
  for (int64_t divisor = 1; divisor * divisor <= size; ++divisor) {
    if (size % divisor != 0) continue;
    if (has_runs_of(size / divisor)) return size / divisor;
    if (has_runs_of(divisor)) most = divisor;
  }
  return most;
}

}  // namespace hlo2cpp
