// The ops that move elements without computing with them.

#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/verify/shape_rules.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::rules {
namespace {

using message::Counted;

bool FitsWithin(Checker& c, llvm::StringRef what, const Extents& sizes, const Extents& bounds) {
  const auto is_at_most = [&](Extent a, Extent b) {
    return c.RequireAtMost(a, b, "has ", what, " of sizes ", sizes, ", which does not fit within ",
                           bounds);
  };
  return llvm::all_of(llvm::zip(sizes, bounds), [&](const auto& pair) {
    const auto [size, bound] = pair;
    return is_at_most(0, size) && is_at_most(size, bound);
  });
}

// The operands from `first` on are a scalar index for each dimension of operand 0.
bool HasStartIndices(Checker& c, size_t first) {
  const size_t count = c.operands().size() - first;
  if (!c.Require(count == c.operand(0).dims().size(), "has ", Counted{count, "start operand"},
                 ", but needs one for each dimension of ", c.operand(0))) {
    return false;
  }
  for (size_t i = first; i < c.operands().size(); ++i) {
    if (!c.OperandHasKind(i, kIntegerKinds) || !c.OperandIs(i, c.operand(i).WithDims({}))) {
      return false;
    }
  }
  return true;
}

// What gather and scatter share. Gives the sizes of the dimensions that walk the indices.
std::optional<Extents> IndexedBatchSizes(Checker& c, size_t indices_operand) {
  const auto& dims = c.instruction().Get<IndexingDims>();
  const Shape& operand = c.operand(0);
  const Shape& indices = c.operand(indices_operand);
  const int64_t vector_dim = dims.index_vector_dim;
  if (!c.OperandHasKind(indices_operand, kIntegerKinds) ||
      !c.Require(vector_dim >= 0 && vector_dim <= indices.rank(), "has index_vector_dim ",
                 vector_dim, ", but its indices have rank ", indices.rank())) {
    return {};
  }
  const Extent components = vector_dim < indices.rank() ? indices.dim(vector_dim) : 1;
  const Extents batch = Pick(indices.dims(), OtherDims(indices.rank(), vector_dim));
  const Dims dropped = Joined(dims.collapsed_dims, dims.operand_batching_dims);
  const auto windowed_rank = static_cast<int64_t>(batch.size() + dims.window_dims.size());
  const bool holds =
      c.Require(components == static_cast<int64_t>(dims.index_map.size()), "maps an index to ",
                Counted{dims.index_map.size(), "dimension"}, ", but each index has ", components,
                components == 1 ? " component" : " components") &&
      c.AreDims("indexed and batching dimensions",
                Joined(dims.index_map, dims.operand_batching_dims), operand.rank()) &&
      c.AreDims("collapsed and batching dimensions", dropped, operand.rank()) &&
      c.Covers("window, collapsed and batching dimensions",
               dims.window_dims.size() + dropped.size(), operand) &&
      c.AreDims("window dimensions", dims.window_dims, windowed_rank) &&
      c.Require(llvm::is_sorted(dims.window_dims) && llvm::is_sorted(dims.collapsed_dims),
                "needs ascending window and collapsed dimensions, but has ", dims.window_dims,
                " and ", dims.collapsed_dims) &&
      c.AreDims("indices' batching dimensions", dims.indices_batching_dims, indices.rank()) &&
      c.Require(!llvm::is_contained(dims.indices_batching_dims, vector_dim),
                "has its index_vector_dim among the indices' batching dimensions");
  if (!holds) return {};
  const Extents operand_batch = Pick(operand.dims(), dims.operand_batching_dims);
  const Extents indices_batch = Pick(indices.dims(), dims.indices_batching_dims);
  if (!c.RequireSizes(indices_operand, dims.indices_batching_dims, operand_batch,
                      "pairs batching dimensions of different sizes, ", operand_batch, " and ",
                      indices_batch)) {
    return {};
  }
  return batch;
}

// The shape of a gather's result or a scatter's updates.
Extents Interleave(const Extents& batch, const Extents& window, const Dims& window_dims) {
  Extents sizes = batch;
  for (const auto [dim, size] : llvm::zip(window_dims, window)) {
    sizes.insert(sizes.begin() + dim, size);
  }
  return sizes;
}

}  // namespace

Inferred InferBitcast(Checker& c) {
  if (!c.DeclaresArray() || !c.Require(c.declared().byte_count() == c.operand(0).byte_count(),
                                       "turns ", c.operand(0).byte_count(), " bytes into ",
                                       c.declared().byte_count(), ", but must keep their number")) {
    return {};
  }
  return c.declared();
}

Inferred InferBitcastConvert(Checker& c) {
  const ElementType from = c.operand(0).type();
  const ElementType to = c.declared().type();
  if (!c.DeclaresArray() ||
      !c.Require(IsComplex(from) == IsComplex(to) &&
                     (from == ElementType::kPred) == (to == ElementType::kPred),
                 "cannot reinterpret ", Name(from), " as ", Name(to))) {
    return {};
  }
  Extents dims = c.operand(0).dims();
  if (BitWidth(from) > BitWidth(to)) {
    dims.push_back(BitWidth(from) / BitWidth(to));
  } else if (BitWidth(from) < BitWidth(to)) {
    const int64_t parts = BitWidth(to) / BitWidth(from);
    if (!c.Require(!dims.empty() && dims.back() == parts, "needs a last dimension of ", parts,
                   " to make ", Name(to), ", but its operand is ", c.operand(0))) {
      return {};
    }
    dims.pop_back();
  }
  return Shape(to, dims);
}

Inferred InferBroadcast(Checker& c) {
  const Dims& dims = c.instruction().dimensions();
  const Shape& operand = c.operand(0);
  if (!c.DeclaresArray() || !c.Covers("dimensions", dims.size(), operand) ||
      !c.AreDims("dimensions", dims, c.declared().rank())) {
    return {};
  }
  const Extents sizes = Pick(c.declared().dims(), dims);
  if (!c.Require(sizes == operand.dims(), "maps ", operand, " to dimensions ", dims, " of ",
                 c.declared(), ", whose sizes are ", sizes)) {
    return {};
  }
  return operand.WithDims(c.declared().dims());
}

Inferred InferConcatenate(Checker& c) {
  if (!c.HasOperandsAtLeast(1) || !c.NamesOneDimOf(c.operand(0))) return {};
  const int64_t dim = c.instruction().dimensions()[0];
  Extents sizes = c.operand(0).dims();
  Extent total = 0;
  for (size_t i = 0; i < c.operands().size(); ++i) {
    if (dim < c.operand(i).rank()) sizes[dim] = c.operand(i).dim(dim);
    if (!c.OperandIs(i, c.operand(0).WithDims(sizes))) return {};
    if (total.constant() <= kMaxElements) total += sizes[dim];  // Beyond that it is refused.
  }
  sizes[dim] = total;
  return c.operand(0).WithDims(sizes);
}

Inferred InferDynamicSlice(Checker& c) {
  const Extents& sizes = c.declared().dims();
  if (!c.HasOperandsAtLeast(1) || !HasStartIndices(c, 1) ||
      !c.Covers("slice", sizes.size(), c.operand(0)) ||
      !FitsWithin(c, "a slice", sizes, c.operand(0).dims())) {
    return {};
  }
  return c.operand(0).WithDims(sizes);
}

Inferred InferDynamicUpdateSlice(Checker& c) {
  if (!c.HasOperandsAtLeast(2)) return {};
  const Extents& sizes = c.operand(1).dims();
  if (!c.Covers("update", sizes.size(), c.operand(0)) ||
      !c.OperandIs(1, c.operand(0).WithDims(sizes)) || !HasStartIndices(c, 2) ||
      !FitsWithin(c, "an update", sizes, c.operand(0).dims())) {
    return {};
  }
  return c.operand(0);
}

Inferred InferGather(Checker& c) {
  const auto& dims = c.instruction().Get<IndexingDims>();
  const Shape& operand = c.operand(0);
  const std::optional<Extents> batch = IndexedBatchSizes(c, 1);
  if (!batch || !c.Covers("slice_sizes", dims.slice_sizes.size(), operand) ||
      !FitsWithin(c, "a slice", dims.slice_sizes, operand.dims())) {
    return {};
  }
  const Dims dropped = Joined(dims.collapsed_dims, dims.operand_batching_dims);
  const Extents window = Pick(dims.slice_sizes, OtherDims(operand.rank(), dropped));
  const Extents sizes = Interleave(*batch, window, dims.window_dims);
  for (const int64_t dim : dropped) {
    const Extent size = dims.slice_sizes[dim];
    if (!c.Require(size == 1 || (size == 0 && llvm::is_contained(sizes, 0)), "drops dimension ",
                   dim, ", whose slice size must be 1 but is ", size)) {
      return {};
    }
  }
  return operand.WithDims(sizes);
}

Inferred InferIota(Checker& c) {
  if (!c.DeclaresArray() || !c.NamesOneDimOf(c.declared())) return {};
  return c.declared();
}

Inferred InferPad(Checker& c) {
  const auto& [low, high, interior] = c.instruction().Get<Padding>();
  const Shape& operand = c.operand(0);
  if (!c.OperandIs(1, operand.WithDims({})) || !c.Covers("padding", low.size(), operand) ||
      !c.Covers("padding", high.size(), operand) ||
      !c.Covers("padding", interior.size(), operand)) {
    return {};
  }
  Extents sizes;
  for (int64_t dim = 0; dim < operand.rank(); ++dim) {
    if (!c.Require(interior[dim] >= 0, "has negative interior padding, ", interior[dim])) return {};
    sizes.push_back(low[dim] + DilatedSize(operand.dim(dim), interior[dim] + 1) + high[dim]);
    if (!c.RequireAtMost(0, sizes[dim], "removes more than all of dimension ", dim)) return {};
  }
  return operand.WithDims(sizes);
}

Inferred InferReshape(Checker& c) {
  const Extent from = c.operand(0).element_count();
  const Extent to = c.declared().element_count();
  if (!c.DeclaresArray() ||
      !c.Require(from == to, "turns ", from, " elements into ", to, ", but must keep them all")) {
    return {};
  }
  return c.operand(0).WithDims(c.declared().dims());
}

Inferred InferReverse(Checker& c) {
  if (!c.AreDims("dimensions", c.instruction().dimensions(), c.operand(0).rank())) return {};
  return c.operand(0);
}

Inferred InferScatter(Checker& c) {
  const size_t count = c.operands().size() / 2;
  if (!c.Require(count > 0 && c.operands().size() % 2 == 1, "has ",
                 Counted{c.operands().size(), "operand"},
                 ", but needs arrays, then indices, then an update for each array")) {
    return {};
  }
  const auto& dims = c.instruction().Get<IndexingDims>();
  const Operands targets = c.operands().take_front(count);
  const Shape& operand = c.operand(0);
  const Shape& updates = c.operand(count + 1);
  const std::optional<Extents> batch = IndexedBatchSizes(c, count);
  if (!batch || !c.HaveSameDims(count) ||
      !c.Covers("window and index dimensions", batch->size() + dims.window_dims.size(), updates)) {
    return {};
  }
  const Extents window = Pick(updates.dims(), dims.window_dims);
  const Dims kept = OtherDims(operand.rank(), dims.collapsed_dims, dims.operand_batching_dims);
  if (!FitsWithin(c, "a window", window, Pick(operand.dims(), kept))) return {};
  const Extents sizes = Interleave(*batch, window, dims.window_dims);
  for (size_t i = 0; i < count; ++i) {
    if (!c.OperandIs(count + 1 + i, c.operand(i).WithDims(sizes))) return {};
  }
  if (!c.CalleeCombines(0, targets)) return {};
  return ResultsLike(targets, operand.dims());
}

Inferred InferSlice(Checker& c) {
  const auto& [starts, limits, strides] = c.instruction().Get<SliceBounds>();
  const Shape& operand = c.operand(0);
  if (!c.Covers("bounds", starts.size(), operand) || !c.Covers("bounds", limits.size(), operand) ||
      !c.Covers("bounds", strides.size(), operand)) {
    return {};
  }
  Extents sizes;
  for (int64_t dim = 0; dim < operand.rank(); ++dim) {
    const auto is_at_most = [&, start = starts[dim], limit = limits[dim]](Extent a, Extent b) {
      return c.RequireAtMost(a, b, "takes [", start, ":", limit, "] of dimension ", dim,
                             ", which is not a range within [0:", operand.dim(dim), "]");
    };
    if (!is_at_most(0, starts[dim]) || !is_at_most(starts[dim], limits[dim]) ||
        !is_at_most(limits[dim], operand.dim(dim)) ||
        !c.Require(strides[dim] > 0, "needs a positive stride, but has ", strides[dim])) {
      return {};
    }
    sizes.push_back(CeilDiv(limits[dim] - starts[dim], strides[dim]));
  }
  return operand.WithDims(sizes);
}

Inferred InferTranspose(Checker& c) {
  const Dims& dims = c.instruction().dimensions();
  const Shape& operand = c.operand(0);
  if (!c.Covers("permutation", dims.size(), operand) ||
      !c.AreDims("permutation", dims, operand.rank())) {
    return {};
  }
  return operand.WithDims(Pick(operand.dims(), dims));
}

}  // namespace hlo2cpp::rules
