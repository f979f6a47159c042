// Broadcast, reshape, transpose, reverse and iota. A simple broadcast has ascending dimensions,
// an operand without dimensions of size 1, and more elements than that operand.
#include <algorithm>

#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

Instruction* BroadcastOfBroadcast(Builder& builder, Instruction& broadcast) {
  const Instruction& inner = *broadcast.operand(0);
  if (!inner.Is(Opcode::kBroadcast) && !inner.Is(Opcode::kIota)) return nullptr;
  const Dims dims = Pick(broadcast.dimensions(), inner.dimensions());
  if (inner.Is(Opcode::kIota)) return builder.Iota(broadcast.shape, dims[0]);
  return builder.Broadcast(inner.operand(0), broadcast.shape.dims(), dims);
}

Instruction* BroadcastOfUnitDims(Builder& builder, Instruction& broadcast) {
  Instruction* operand = broadcast.operand(0);
  const Dims kept = NonUnitDims(operand->shape);
  if (kept.size() == operand->shape.dims().size()) return nullptr;
  return builder.Broadcast(builder.Reshape(operand, Pick(operand->shape.dims(), kept)),
                           broadcast.shape.dims(), Pick(broadcast.dimensions(), kept));
}

Instruction* BroadcastThatTransposes(Builder& builder, Instruction& broadcast) {
  const Dims& dims = broadcast.dimensions();
  if (llvm::is_sorted(dims)) return nullptr;
  const Dims order = SortingOrder(dims);
  return builder.Broadcast(builder.Transpose(broadcast.operand(0), order), broadcast.shape.dims(),
                           Pick(dims, order));
}

Instruction* BroadcastThatRepeatsNothing(Builder& builder, Instruction& broadcast) {
  Instruction* operand = broadcast.operand(0);
  if (operand->shape.element_count() != broadcast.shape.element_count()) return nullptr;
  return builder.Reshape(operand, broadcast.shape.dims());
}

Instruction* ReshapeOfReshape(Builder& builder, Instruction& reshape) {
  Instruction* operand = reshape.operand(0);
  if (operand->shape == reshape.shape) return operand;
  if (!operand->Is(Opcode::kReshape)) return nullptr;
  return builder.Reshape(operand->operand(0), reshape.shape.dims());
}

Instruction* UnitReshapeOfIota(Builder& builder, Instruction& reshape) {
  const Instruction& iota = *reshape.operand(0);
  if (!iota.Is(Opcode::kIota) || !IsUnitReshape(reshape)) return nullptr;
  const Dims dims = NonUnitDims(reshape.shape);
  const size_t position = PositionOf(NonUnitDims(iota.shape), iota.dimensions()[0]);
  return position < dims.size() ? builder.Iota(reshape.shape, dims[position]) : nullptr;
}

// Fits if no dimension of the result mixes repeated elements with distinct ones.
Instruction* ReshapeOfBroadcast(Builder& builder, Instruction& reshape) {
  const Shape& from = reshape.operand(0)->shape;
  const auto repetition = AsRepetition(builder, *reshape.operand(0));
  if (!repetition) return nullptr;
  struct Run {
    bool distinct;
    Extent size;
  };
  llvm::SmallVector<Run> runs;
  for (const int64_t dim : NonUnitDims(from)) {
    const bool distinct = llvm::is_contained(repetition->dims, dim);
    if (runs.empty() || runs.back().distinct != distinct) runs.push_back({distinct, 1});
    runs.back().size *= from.dim(dim);
  }
  Dims dims;
  Run* run = runs.begin();
  for (const int64_t dim : NonUnitDims(reshape.shape)) {
    const std::optional<Extent> rest =
        run != runs.end() ? ExactQuotient(run->size, reshape.shape.dim(dim)) : std::nullopt;
    if (!rest) return nullptr;
    if (run->distinct) dims.push_back(dim);
    run->size = *rest;
    if (run->size == 1) ++run;
  }
  const Extents& sizes = reshape.shape.dims();
  return builder.Broadcast(builder.Reshape(repetition->source, Pick(sizes, dims)), sizes, dims);
}

Instruction* TransposeOfTranspose(Builder& builder, Instruction& transpose) {
  const Instruction& inner = *transpose.operand(0);
  if (!inner.Is(Opcode::kTranspose)) return nullptr;
  return builder.Transpose(inner.operand(0), Pick(inner.dimensions(), transpose.dimensions()));
}

Instruction* TransposeOfUnitDims(Builder& builder, Instruction& transpose) {
  if (!llvm::is_sorted(Pick(transpose.dimensions(), NonUnitDims(transpose.shape)))) return nullptr;
  return builder.Reshape(transpose.operand(0), transpose.shape.dims());
}

Instruction* TransposeOfBroadcast(Builder& builder, Instruction& transpose) {
  auto repetition = AsRepetition(builder, *transpose.operand(0));
  if (!repetition) return nullptr;
  for (int64_t& dim : repetition->dims) dim = PositionOf(transpose.dimensions(), dim);
  return builder.Broadcast(repetition->source, transpose.shape.dims(), repetition->dims);
}

// Moves the reshape after the transpose, which may then meet another.
Instruction* TransposeOfUnitReshape(Builder& builder, Instruction& transpose) {
  const Instruction& reshape = *transpose.operand(0);
  if (!IsUnitReshape(reshape) || !reshape.operand(0)->Is(Opcode::kTranspose)) return nullptr;
  Instruction* inner = reshape.operand(0);
  const Dims inner_dims = NonUnitDims(inner->shape);
  const Dims middle_dims = NonUnitDims(reshape.shape);
  Dims permutation = AllDims(inner->shape.rank());
  for (const auto [place, dim] : llvm::zip(inner_dims, NonUnitDims(transpose.shape))) {
    permutation[place] = inner_dims[PositionOf(middle_dims, transpose.dimensions()[dim])];
  }
  return builder.Reshape(builder.Transpose(inner, permutation), transpose.shape.dims());
}

Instruction* SimplifyReverse(Builder& builder, Instruction& reverse) {
  Instruction* operand = reverse.operand(0);
  Dims dims;
  for (const int64_t dim : NonUnitDims(reverse.shape)) {
    const bool matters =
        !operand->Is(Opcode::kBroadcast) || llvm::is_contained(operand->dimensions(), dim);
    const bool reversed_before =
        operand->Is(Opcode::kReverse) && llvm::is_contained(operand->dimensions(), dim);
    if (matters && llvm::is_contained(reverse.dimensions(), dim) != reversed_before) {
      dims.push_back(dim);
    }
  }
  Instruction* source = operand->Is(Opcode::kReverse) ? operand->operand(0) : operand;
  if (dims.empty()) return source;
  if (source == operand && dims == reverse.dimensions()) return nullptr;
  return builder.Add(Opcode::kReverse, reverse.shape, source, Dimensions{dims});
}

Instruction* ElementwiseOfBroadcasts(Builder& builder, Instruction& op) {
  llvm::SmallVector<Repetition, 3> repetitions;
  Dims dims;  // Those along which some operand varies.
  for (Instruction* operand : op.operands) {
    const auto repetition = AsRepetition(builder, *operand);
    if (!repetition) return nullptr;
    repetitions.push_back(*repetition);
    llvm::append_range(dims, repetition->dims);
  }
  llvm::sort(dims);
  dims.erase(std::unique(dims.begin(), dims.end()), dims.end());
  if (dims.size() == op.shape.dims().size()) return nullptr;
  const Extents sizes = Pick(op.shape.dims(), dims);
  llvm::SmallVector<Instruction*, 3> operands;
  for (Repetition& repetition : repetitions) {
    for (int64_t& dim : repetition.dims) dim = PositionOf(dims, dim);
    operands.push_back(builder.Broadcast(repetition.source, sizes, repetition.dims));
  }
  return builder.Broadcast(
      builder.Add(op.opcode, op.shape.WithDims(sizes), operands, op.attributes), op.shape.dims(),
      dims);
}

// Dimensions of size 1 are added as late as can be, where the next reshape often drops them.
Instruction* ElementwiseOfUnitReshapes(Builder& builder, Instruction& op) {
  const Shape* smaller = nullptr;
  for (const Instruction* operand : op.operands) {
    if (IsUnitReshape(*operand) && operand->operand(0)->shape.rank() < op.shape.rank()) {
      smaller = &operand->operand(0)->shape;
    } else if (!operand->Is(Opcode::kBroadcast) && !operand->Is(Opcode::kIota) &&
               SplatValue(*operand) == nullptr) {
      return nullptr;
    }
  }
  if (smaller == nullptr) return nullptr;
  llvm::SmallVector<Instruction*, 3> operands;
  for (Instruction* operand : op.operands) {
    operands.push_back(builder.Reshape(operand, smaller->dims()));
  }
  return builder.Reshape(
      builder.Add(op.opcode, op.shape.WithDims(smaller->dims()), operands, op.attributes),
      op.shape.dims());
}

}  // namespace

Instruction* SimplifyReshaping(Builder& builder, Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kBroadcast:
      return FirstThatFits({BroadcastOfBroadcast, BroadcastOfUnitDims, BroadcastThatTransposes,
                            BroadcastThatRepeatsNothing},
                           builder, instruction);
    case Opcode::kIota:
      if (instruction.shape.dim(instruction.dimensions()[0]) != 1) return nullptr;
      return builder.Splat(instruction.shape, 0);
    case Opcode::kReshape:
      return FirstThatFits({ReshapeOfReshape, UnitReshapeOfIota, ReshapeOfBroadcast}, builder,
                           instruction);
    case Opcode::kReverse:
      return SimplifyReverse(builder, instruction);
    case Opcode::kTranspose:
      return FirstThatFits(
          {TransposeOfTranspose, TransposeOfUnitDims, TransposeOfBroadcast, TransposeOfUnitReshape},
          builder, instruction);
    default:
      return nullptr;
  }
}

Instruction* ComputeBeforeReshaping(Builder& builder, Instruction& instruction) {
  if (!WorksOnElements(instruction) || IsComplex(instruction.type())) return nullptr;
  return FirstThatFits({ElementwiseOfBroadcasts, ElementwiseOfUnitReshapes}, builder, instruction);
}

}  // namespace hlo2cpp
