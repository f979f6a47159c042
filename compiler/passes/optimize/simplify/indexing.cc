// Dynamic slices and updates, gather, scatter and reduce.
#include <utility>

#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "compiler/passes/rewriting/lift.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

using Values = llvm::SmallVector<Instruction*>;

Builder::Operands Starts(const Instruction& op) {
  return Builder::Operands(op.operands).take_back(op.shape.rank());
}

// The part of operand 0 that a dynamic slice or update of shape `window` covers, if that is known.
std::optional<SliceBounds> KnownWindow(const Instruction& op, const Shape& window) {
  SliceBounds bounds;
  for (int64_t dim = 0; dim < window.rank(); ++dim) {
    const Extent highest = op.operand(0)->shape.dim(dim) - window.dim(dim);
    const auto start = KnownStart(*Starts(op)[dim], highest);
    if (!start) return std::nullopt;
    bounds.starts.push_back(*start);
    bounds.limits.push_back(*start + window.dim(dim));
    bounds.strides.push_back(1);
  }
  return bounds;
}

Instruction* DynamicSliceAtKnownPlace(Builder& builder, Instruction& slice) {
  auto window = KnownWindow(slice, slice.shape);
  return window ? builder.Slice(slice.operand(0), std::move(*window)) : nullptr;
}

Instruction* DynamicSliceOfBroadcast(Builder& builder, Instruction& slice) {
  const auto repetition = AsRepetition(builder, *slice.operand(0));
  if (!repetition) return nullptr;
  Values starts;
  for (const int64_t dim : repetition->dims) starts.push_back(Starts(slice)[dim]);
  const Extents& sizes = slice.shape.dims();
  return builder.Broadcast(
      builder.DynamicSlice(repetition->source, starts, Pick(sizes, repetition->dims)), sizes,
      repetition->dims);
}

Instruction* DynamicSliceOfItsUpdate(Builder& /*builder*/, Instruction& slice) {
  const Instruction& updated = *slice.operand(0);
  if (!updated.Is(Opcode::kDynamicUpdateSlice) || Starts(updated) != Starts(slice)) return nullptr;
  return updated.operand(1)->shape == slice.shape ? updated.operand(1) : nullptr;
}

Instruction* UpdateOfEverything(Builder& /*builder*/, Instruction& updated) {
  return updated.operand(1)->shape == updated.shape ? updated.operand(1) : nullptr;
}

Instruction* UpdateWithItsOwnSlice(Builder& /*builder*/, Instruction& updated) {
  const Instruction& update = *updated.operand(1);
  const bool same = update.Is(Opcode::kDynamicSlice) && update.operand(0) == updated.operand(0) &&
                    Starts(update) == Starts(updated);
  return same ? updated.operand(0) : nullptr;
}

// A known slab of a tiny array. As a concatenate, the updates of an unrolled loop merge into one.
Instruction* UpdateOfTinySlab(Builder& builder, Instruction& updated) {
  Instruction* update = updated.operand(1);
  const auto window = KnownWindow(updated, update->shape);
  if (!window || !IsTiny(updated.shape) || !window->starts.is_static() ||
      !window->limits.is_static())
    return nullptr;
  Dims partial = AllDims(updated.shape.rank());
  llvm::erase_if(partial, [&](int64_t i) { return update->shape.dim(i) == updated.shape.dim(i); });
  if (partial.size() != 1) return nullptr;
  const int64_t dim = partial[0];
  Values pieces;
  const auto keep = [&](Extent start, Extent limit) {
    if (start != limit) pieces.push_back(builder.SliceDim(updated.operand(0), dim, start, limit));
  };
  keep(0, window->starts[dim]);
  pieces.push_back(update);
  keep(window->limits[dim], updated.shape.dim(dim));
  return builder.Concatenate(pieces, dim);
}

// A scalar for each dimension of the operand, if `indices` holds just one index vector.
std::optional<Values> OnlyIndex(Builder& builder, Instruction* indices, const IndexingDims& dims,
                                int64_t operand_rank) {
  const auto components = static_cast<int64_t>(dims.index_map.size());
  if (indices->shape.element_count() != components) return std::nullopt;
  Values starts(operand_rank, builder.Splat(Shape(indices->type()), 0));
  Instruction* vector = builder.Reshape(indices, {components});
  for (int64_t i = 0; i < components; ++i) {
    starts[dims.index_map[i]] = builder.Reshape(builder.SliceDim(vector, 0, i, i + 1), {});
  }
  return starts;
}

Instruction* GatherAtOneIndex(Builder& builder, Instruction& gather) {
  const auto& dims = gather.Get<IndexingDims>();
  Instruction* operand = gather.operand(0);
  const auto starts = OnlyIndex(builder, gather.operand(1), dims, operand->shape.rank());
  if (!starts || Product(dims.slice_sizes) != gather.shape.element_count()) return nullptr;
  return builder.Reshape(builder.DynamicSlice(operand, *starts, dims.slice_sizes),
                         gather.shape.dims());
}

Instruction* GatherOfSplat(Builder& builder, Instruction& gather) {
  const Instruction& operand = *gather.operand(0);
  if (!operand.Is(Opcode::kBroadcast) || !operand.dimensions().empty()) return nullptr;
  return builder.Broadcast(operand.operand(0), gather.shape.dims());
}

Instruction* WindowFits(Builder& builder, Builder::Operands starts, const Extents& window,
                        const Shape& whole) {
  Instruction* fits = builder.Splat(Shape(ElementType::kPred), 1);
  const auto require = [&](Instruction* start, Direction direction, Extent bound) {
    Instruction* holds = builder.Compare(direction, start, builder.SplatSize(start->shape, bound));
    fits = builder.Elementwise(Opcode::kAnd, {fits, holds});
  };
  for (const auto [start, size, extent] : llvm::zip(starts, window, whole.dims())) {
    if (IsSigned(start->type())) require(start, Direction::kGe, 0);
    const Extent last = extent - size;
    const int64_t highest = HighestInteger(start->type());
    if (last.min() < highest)
      require(start, Direction::kLe, last.max() < highest ? last : Min(last, highest));
  }
  return fits;
}

// Applies the callee of a reduce or scatter to whole arrays, and returns each of its results.
Values Combine(Builder& builder, const Instruction& op, Builder::Operands inputs) {
  return builder.Elements(Lift(builder, *op.callees[0], inputs));
}

// Where an update clamps, a scatter drops the window; so then the old values are written back.
Instruction* ScatterAtOneIndex(Builder& builder, Instruction& scatter) {
  const auto& dims = scatter.Get<IndexingDims>();
  const size_t count = scatter.operands.size() / 2;
  const Shape& whole = scatter.operand(0)->shape;
  const auto starts = OnlyIndex(builder, scatter.operand(count), dims, whole.rank());
  if (!starts || MayBeEmpty(whole) || !IsScalarComputation(*scatter.callees[0])) return nullptr;
  Extents window(whole.rank(), 1);
  const Dims spanned = OtherDims(whole.rank(), dims.collapsed_dims, dims.operand_batching_dims);
  for (const auto [dim, update_dim] : llvm::zip(spanned, dims.window_dims)) {
    window[dim] = scatter.operands.back()->shape.dim(update_dim);
  }
  Values inputs;
  for (size_t i = 0; i < count; ++i) {
    inputs.push_back(builder.DynamicSlice(scatter.operand(i), *starts, window));
  }
  for (size_t i = 0; i < count; ++i) {
    inputs.push_back(builder.Reshape(scatter.operand(count + 1 + i), window));
  }
  Instruction* fits = builder.Broadcast(WindowFits(builder, *starts, window, whole), window);
  Values results = Combine(builder, scatter, inputs);
  for (size_t i = 0; i < count; ++i) {
    results[i] = builder.DynamicUpdateSlice(scatter.operand(i),
                                            builder.Select(fits, results[i], inputs[i]), *starts);
  }
  return builder.Results(scatter.shape, results);
}

Instruction* ReduceOfOneElement(Builder& builder, Instruction& reduce) {
  const Shape& input = reduce.operand(0)->shape;
  if (Product(Pick(input.dims(), reduce.dimensions())) != 1 ||
      !IsScalarComputation(*reduce.callees[0])) {
    return nullptr;
  }
  const Extents sizes = Pick(input.dims(), OtherDims(input.rank(), reduce.dimensions()));
  const size_t count = reduce.operands.size() / 2;
  Values inputs;
  for (size_t i = 0; i < count; ++i) {
    inputs.push_back(builder.Broadcast(reduce.operand(count + i), sizes));
  }
  for (size_t i = 0; i < count; ++i) inputs.push_back(builder.Reshape(reduce.operand(i), sizes));
  const Values results = Combine(builder, reduce, inputs);
  return builder.Results(reduce.shape, results);
}

}  // namespace

Instruction* SimplifyIndexing(Builder& builder, Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kDynamicSlice:
      return FirstThatFits(
          {DynamicSliceAtKnownPlace, DynamicSliceOfBroadcast, DynamicSliceOfItsUpdate}, builder,
          instruction);
    case Opcode::kDynamicUpdateSlice:
      return FirstThatFits({UpdateOfEverything, UpdateWithItsOwnSlice, UpdateOfTinySlab}, builder,
                           instruction);
    case Opcode::kGather:
      return FirstThatFits({GatherOfSplat, GatherAtOneIndex}, builder, instruction);
    case Opcode::kReduce:
      return ReduceOfOneElement(builder, instruction);
    case Opcode::kScatter:
      return ScatterAtOneIndex(builder, instruction);
    default:
      return nullptr;
  }
}

}  // namespace hlo2cpp
