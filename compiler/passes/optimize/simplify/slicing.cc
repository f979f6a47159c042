// Slice, concatenate and pad. Rules that multiply the number of pieces fit only tiny arrays.
#include <algorithm>
#include <utility>

#include "compiler/hlo/graph/sizes.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/optimize/simplify/rules.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {
namespace {

// The elements that a slice takes along one dimension.
struct Progression {
  Extent start;
  int64_t stride;
  Extent count;

  Extent last() const { return start + (count - 1) * stride; }
  // Those in [begin, end), counted from `begin`. There may be none.
  Progression Within(Extent begin, Extent end) const {
    const auto below = [&](Extent bound) -> Extent {
      if (IsAtMost(bound, start)) return 0;
      return IsLess(last(), bound) ? count : Min(count, Max(CeilDiv(bound - start, stride), 0));
    };
    const Extent skipped = below(begin);
    return {start + skipped * stride - begin, stride, below(end) - skipped};
  }
};

using Selection = llvm::SmallVector<Progression, 4>;

Selection SelectionOf(const Instruction& slice) {
  const auto& bounds = slice.Get<SliceBounds>();
  Selection selection;
  for (int64_t dim = 0; dim < slice.shape.rank(); ++dim) {
    const Extent count = slice.shape.dim(dim);
    selection.push_back({bounds.starts[dim], count != 1 ? bounds.strides[dim] : 1, count});
  }
  return selection;
}

// Take would give it a limit before its start, at the sizes where it has no elements.
bool StridesOverNothing(const Instruction& slice) {
  return llvm::any_of(SelectionOf(slice), [](const Progression& taken) {
    return taken.stride > 1 && taken.count.min() < 1;
  });
}

Instruction* Take(Builder& builder, Instruction* operand, const Selection& selection) {
  SliceBounds bounds;
  for (const Progression& taken : selection) {
    bounds.starts.push_back(taken.start);
    bounds.limits.push_back(taken.last() + 1);
    bounds.strides.push_back(taken.count != 1 ? taken.stride : 1);
  }
  return builder.Slice(operand, std::move(bounds));
}

Instruction* SliceOfSlice(Builder& builder, Instruction& slice) {
  const Instruction& inner = *slice.operand(0);
  Selection selection = SelectionOf(slice);
  const Selection inner_selection = SelectionOf(inner);
  for (auto [taken, from] : llvm::zip(selection, inner_selection)) {
    taken = {from.start + taken.start * from.stride, taken.stride * from.stride, taken.count};
    if (taken.stride > 1 && taken.count.min() < 1) return nullptr;
  }
  return Take(builder, inner.operand(0), selection);
}

Instruction* SliceOfBroadcast(Builder& builder, Instruction& slice) {
  const auto repetition = AsRepetition(builder, *slice.operand(0));
  if (!repetition) return nullptr;
  const Selection all = SelectionOf(slice);
  Selection selection;
  for (const int64_t dim : repetition->dims) selection.push_back(all[dim]);
  return builder.Broadcast(Take(builder, repetition->source, selection), slice.shape.dims(),
                           repetition->dims);
}

Instruction* SliceOfIota(Builder& builder, Instruction& slice) {
  if (slice.shape.rank() > 1) return SliceOfBroadcast(builder, slice);
  const Progression taken = SelectionOf(slice)[0];
  Instruction* iota = builder.Iota(slice.shape, 0);
  if (taken.start == 0 && taken.stride == 1) return iota;
  if (!IsInteger(slice.type())) return nullptr;
  Instruction* scaled =
      builder.Elementwise(Opcode::kMultiply, {iota, builder.SplatBits(slice.shape, taken.stride)});
  return builder.Elementwise(Opcode::kAdd, {scaled, builder.SplatSize(slice.shape, taken.start)});
}

Instruction* SliceOfUnitReshape(Builder& builder, Instruction& slice) {
  const Instruction& reshape = *slice.operand(0);
  if (!IsUnitReshape(reshape)) return nullptr;
  Instruction* source = reshape.operand(0);
  const Selection all = SelectionOf(slice);
  Selection selection(source->shape.rank(), {0, 1, 1});
  for (const auto [to, from] : llvm::zip(NonUnitDims(source->shape), NonUnitDims(reshape.shape))) {
    selection[to] = all[from];
  }
  return builder.Reshape(Take(builder, source, selection), slice.shape.dims());
}

Instruction* SliceOfTinyTranspose(Builder& builder, Instruction& slice) {
  const Instruction& transpose = *slice.operand(0);
  if (!IsTiny(transpose.shape)) return nullptr;
  const Selection all = SelectionOf(slice);
  Selection selection = all;
  for (const auto [dim, taken] : llvm::zip(transpose.dimensions(), all)) selection[dim] = taken;
  return builder.Transpose(Take(builder, transpose.operand(0), selection), transpose.dimensions());
}

Instruction* SliceOfConcatenate(Builder& builder, Instruction& slice) {
  const Instruction& whole = *slice.operand(0);
  const int64_t dim = whole.dimensions()[0];
  Selection selection = SelectionOf(slice);
  const Progression taken = selection[dim];
  llvm::SmallVector<Instruction*> pieces;
  const bool may_split = IsTiny(whole.shape) && IsStatic(whole) && IsStatic(slice);
  Extent begin = 0;
  for (Instruction* operand : whole.operands) {
    const Extent end = begin + operand->shape.dim(dim);
    selection[dim] = taken.Within(begin, end);
    if (selection[dim].count != 0) {
      if (selection[dim].count != taken.count && !may_split) return nullptr;
      pieces.push_back(Take(builder, operand, selection));
    }
    if (IsLess(taken.last(), end)) break;
    begin = end;
  }
  return pieces.empty() ? nullptr : builder.Concatenate(pieces, dim);
}

// Fits if the slice takes only padding, or none.
Instruction* SliceOfPad(Builder& builder, Instruction& slice) {
  const Instruction& pad = *slice.operand(0);
  const auto& padding = pad.Get<Padding>();
  Selection selection = SelectionOf(slice);
  bool takes_padding = false;
  for (int64_t dim = 0; dim < slice.shape.rank(); ++dim) {
    const int64_t spacing = padding.interior[dim] + 1;
    const Extent extent = (pad.operand(0)->shape.dim(dim) - 1) * spacing + 1;
    const Progression inside = selection[dim].Within(padding.low[dim], padding.low[dim] + extent);
    const bool in_step = inside.count == 1 || inside.stride % spacing == 0;
    const Extent phase = Mod(inside.start, spacing);
    if (inside.count == 0 || (in_step && phase.min() > 0)) {
      return builder.Broadcast(pad.operand(1), slice.shape.dims());
    }
    takes_padding |= inside.count != selection[dim].count || !in_step || phase != 0;
    selection[dim] = {FloorDiv(inside.start, spacing), inside.stride / spacing, inside.count};
  }
  return takes_padding ? nullptr : Take(builder, pad.operand(0), selection);
}

// Fits if the slice lies in the update. Looking past it could keep a large update from being done
// in place.
Instruction* SliceOfUpdate(Builder& builder, Instruction& slice) {
  const Instruction& updated = *slice.operand(0);
  Instruction* update = updated.operand(1);
  Selection selection = SelectionOf(slice);
  bool inside = true;
  for (int64_t dim = 0; dim < slice.shape.rank(); ++dim) {
    const Extent size = update->shape.dim(dim);
    const auto begin = KnownStart(*updated.operand(2 + dim), updated.shape.dim(dim) - size);
    if (!begin) return nullptr;
    selection[dim] = selection[dim].Within(*begin, *begin + size);
    if (selection[dim].count == 0 && IsTiny(updated.shape)) {
      return builder.Clone(slice, updated.operand(0));
    }
    inside &= selection[dim].count == slice.shape.dim(dim);
  }
  return inside ? Take(builder, update, selection) : nullptr;
}

Instruction* SimplifySlice(Builder& builder, Instruction& slice) {
  Instruction* operand = slice.operand(0);
  if (operand->shape == slice.shape) return operand;
  if (StridesOverNothing(slice)) return nullptr;
  switch (operand->opcode) {
    case Opcode::kBroadcast:
      return SliceOfBroadcast(builder, slice);
    case Opcode::kConcatenate:
      return SliceOfConcatenate(builder, slice);
    case Opcode::kDynamicUpdateSlice:
      return SliceOfUpdate(builder, slice);
    case Opcode::kIota:
      return SliceOfIota(builder, slice);
    case Opcode::kPad:
      return SliceOfPad(builder, slice);
    case Opcode::kReshape:
      return SliceOfUnitReshape(builder, slice);
    case Opcode::kSlice:
      return SliceOfSlice(builder, slice);
    case Opcode::kTranspose:
      return SliceOfTinyTranspose(builder, slice);
    default:
      return nullptr;
  }
}

bool AreEqualSplats(const Instruction& a, const Instruction& b) {
  const Literal* first = SplatValue(a);
  const Literal* second = SplatValue(b);
  return first != nullptr && second != nullptr && first->bytes() == second->bytes();
}

// One value for the concatenation of two equal splats or two adjacent slices; otherwise null.
Instruction* Join(Builder& builder, const Instruction& a, const Instruction& b, int64_t dim) {
  if (AreEqualSplats(a, b)) {
    Extents sizes = a.shape.dims();
    sizes[dim] += b.shape.dim(dim);
    return builder.SplatBits(a.shape.WithDims(sizes), SplatValue(a)->GetBits(0));
  }
  if (!a.Is(Opcode::kSlice) || !b.Is(Opcode::kSlice) || a.operand(0) != b.operand(0) ||
      StridesOverNothing(a) || StridesOverNothing(b)) {
    return nullptr;
  }
  Selection first = SelectionOf(a);
  const Selection second = SelectionOf(b);
  for (int64_t i = 0; i < a.shape.rank(); ++i) {
    const Extent start = i == dim ? first[i].last() + first[i].stride : first[i].start;
    if (second[i].start != start || second[i].stride != first[i].stride) return nullptr;
  }
  first[dim].count += second[dim].count;
  return Take(builder, a.operand(0), first);
}

Instruction* ConcatenateOfNeighbours(Builder& builder, Instruction& whole) {
  const int64_t dim = whole.dimensions()[0];
  llvm::SmallVector<Instruction*> pieces = {whole.operand(0)};
  for (Instruction* piece : llvm::drop_begin(whole.operands)) {
    if (Instruction* joined = Join(builder, *pieces.back(), *piece, dim)) {
      pieces.back() = joined;
    } else {
      pieces.push_back(piece);
    }
  }
  if (pieces.size() > 1 && pieces.size() == whole.operands.size()) return nullptr;
  return builder.Concatenate(pieces, dim);
}

Instruction* ConcatenateOfTinyConcatenates(Builder& builder, Instruction& whole) {
  if (!IsTiny(whole.shape)) return nullptr;
  llvm::SmallVector<Instruction*> pieces;
  for (Instruction* piece : whole.operands) {
    if (piece->Is(Opcode::kConcatenate) && piece->dimensions() == whole.dimensions()) {
      llvm::append_range(pieces, piece->operands);
    } else {
      pieces.push_back(piece);
    }
  }
  if (pieces.size() == whole.operands.size()) return nullptr;
  return builder.Concatenate(pieces, whole.dimensions()[0]);
}

Instruction* PadThatAddsNothing(Builder& builder, Instruction& pad) {
  const auto& padding = pad.Get<Padding>();
  Instruction* operand = pad.operand(0);
  Selection selection;
  for (int64_t dim = 0; dim < pad.shape.rank(); ++dim) {
    const bool spreads = padding.interior[dim] > 0 && operand->shape.dim(dim).max() > 1;
    if (padding.low[dim].max() > 0 || padding.high[dim].max() > 0 || spreads) return nullptr;
    selection.push_back({-padding.low[dim], 1, pad.shape.dim(dim)});
  }
  return Take(builder, operand, selection);
}

Instruction* PadOfItsOwnValue(Builder& builder, Instruction& pad) {
  if (!AreEqualSplats(*pad.operand(0), *pad.operand(1))) return nullptr;
  return builder.Broadcast(pad.operand(1), pad.shape.dims());
}

}  // namespace

Instruction* SimplifySlicing(Builder& builder, Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kConcatenate:
      return FirstThatFits({ConcatenateOfNeighbours, ConcatenateOfTinyConcatenates}, builder,
                           instruction);
    case Opcode::kPad:
      return FirstThatFits({PadThatAddsNothing, PadOfItsOwnValue}, builder, instruction);
    case Opcode::kSlice:
      return SimplifySlice(builder, instruction);
    default:
      return nullptr;
  }
}

}  // namespace hlo2cpp
