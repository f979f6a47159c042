#include "compiler/passes/normalize/empty_arrays.h"

#include <utility>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

using Values = llvm::SmallVector<Instruction*>;

bool IsEmpty(const Instruction* value) { return IsEmptyArray(value->shape); }

Instruction* BroadcastInitialValues(Builder& builder, const Instruction& reduce) {
  const Extents sizes = reduce.shape.Leaves().front().dims();
  Values results;
  for (Instruction* init : llvm::drop_begin(reduce.operands, reduce.operands.size() / 2)) {
    results.push_back(builder.Broadcast(init, sizes));
  }
  return builder.Results(reduce.shape, results);
}

Instruction* AddUnitDimension(Builder& builder, Instruction* array) {
  Extents sizes = array->shape.dims();
  sizes.push_back(1);
  return builder.Reshape(array, sizes);
}

// Index vectors without components put every window at the origin. So does a zero that indexes a
// new last dimension of size 1. Adds that dimension to `dims`, and returns the zeros.
Instruction* IndexUnitDimension(Builder& builder, const Instruction& indices, int64_t operand_rank,
                                IndexingDims& dims) {
  dims.index_map = {operand_rank};
  dims.collapsed_dims.push_back(operand_rank);
  Extents sizes = indices.shape.dims();
  sizes[dims.index_vector_dim] = 1;
  return builder.Splat(indices.shape.WithDims(sizes), 0);
}

Instruction* GatherWithoutEmptyOperands(Builder& builder, const Instruction& gather) {
  Instruction* operand = gather.operand(0);
  if (IsEmpty(operand)) return builder.Splat(gather.shape, 0);
  IndexingDims dims = gather.Get<IndexingDims>();
  Instruction* zeros = IndexUnitDimension(builder, *gather.operand(1), operand->shape.rank(), dims);
  dims.slice_sizes.push_back(1);
  return builder.Add(Opcode::kGather, gather.shape, {AddUnitDimension(builder, operand), zeros},
                     std::move(dims));
}

Instruction* ScatterWithoutEmptyOperands(Builder& builder, const Instruction& scatter) {
  const size_t count = scatter.operands.size() / 2;
  const Shape& shape = scatter.operand(0)->shape;
  if (IsEmpty(scatter.operands.back())) {
    return builder.Results(scatter.shape, Builder::Operands(scatter.operands).take_front(count));
  }
  IndexingDims dims = scatter.Get<IndexingDims>();
  Values operands(scatter.operands.begin(), scatter.operands.end());
  for (size_t i = 0; i < count; ++i) operands[i] = AddUnitDimension(builder, operands[i]);
  operands[count] = IndexUnitDimension(builder, *operands[count], shape.rank(), dims);
  const Shape wider =
      count > 1 ? TupleShapeOf(Builder::Operands(operands).take_front(count)) : operands[0]->shape;
  Values results = builder.Elements(
      builder.Add(Opcode::kScatter, wider, operands, std::move(dims), scatter.callees));
  for (Instruction*& result : results) result = builder.Reshape(result, shape.dims());
  return builder.Results(scatter.shape, results);
}

Instruction* WithoutEmptyArrays(Builder& builder, Instruction& instruction) {
  if (instruction.Is(Opcode::kParameter) || instruction.literal() != nullptr) return nullptr;
  if (IsEmpty(&instruction)) return builder.Empty(instruction.shape);
  if (llvm::none_of(instruction.operands, IsEmpty)) return nullptr;
  // An op with several empty results is dead once its get-tuple-elements have been replaced.
  if (instruction.shape.is_tuple() && llvm::all_of(instruction.shape.elements(), IsEmptyArray))
    return nullptr;
  Values operands(instruction.operands.begin(), instruction.operands.end());
  switch (instruction.opcode) {
    case Opcode::kConcatenate:
      llvm::erase_if(operands, IsEmpty);
      return builder.Concatenate(operands, instruction.dimensions()[0]);
    case Opcode::kConvolution:
    case Opcode::kDot:
      return builder.Splat(instruction.shape, 0);
    case Opcode::kDynamicUpdateSlice:
      return operands[0];
    case Opcode::kGather:
      return GatherWithoutEmptyOperands(builder, instruction);
    case Opcode::kPad:
      return builder.Broadcast(operands[1], instruction.shape.dims());
    case Opcode::kReduce:
    case Opcode::kReduceWindow:
      return BroadcastInitialValues(builder, instruction);
    case Opcode::kScatter:
      return ScatterWithoutEmptyOperands(builder, instruction);
    default:
      return nullptr;
  }
}

}  // namespace

bool RemoveEmptyArrays(Module& module) {
  const bool changed = Rewrite(module, WithoutEmptyArrays);
  if (changed) RemoveDeadCode(module);
  return changed;
}

}  // namespace hlo2cpp
