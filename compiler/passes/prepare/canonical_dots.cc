#include "compiler/passes/prepare/canonical_dots.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/analysis/repeats.h"
#include "compiler/passes/rewriting/matrix_product.h"
#include "compiler/routines/views.h"
#include "runtime/gemm/blocking.h"

namespace hlo2cpp {
namespace {

// One operand's dimensions, in three groups.
struct Side {
  Instruction* array;
  Dims batch;
  Dims contracting;
  Dims free;

  Extent Size(const Dims& group) const { return Product(Pick(array->shape.dims(), group)); }
  int64_t MaxSize(const Dims& group) const { return Size(group).max(); }
  bool IsContiguousInDepth() const {
    return llvm::is_contained(contracting, array->shape.rank() - 1);
  }

  // As [batch, free, depth] or [batch, depth, free], whichever keeps its rows.
  Instruction* AsMatrices(Builder& builder) const {
    const Dims& rows = IsContiguousInDepth() ? free : contracting;
    const Dims& columns = IsContiguousInDepth() ? contracting : free;
    Dims order = batch;
    order.append(rows);
    order.append(columns);
    return builder.Reshape(builder.Transpose(array, order),
                           {Size(batch), Size(rows), Size(columns)});
  }

  // How many free dimensions come before the contracting ones, if others come after them. No single
  // stride then walks the free dimensions.
  size_t FreeDimsBeforeDepth() const {
    const auto after = llvm::find_if(free, [&](int64_t dim) { return dim > contracting.front(); });
    // Matrices that would leave the micro-kernel half idle are better transposed into one.
    const bool is_split = MaxSize({free.begin(), after}) > 1 &&
                          MaxSize({after, free.end()}) >= int64_t{runtime::tiling::kTileRows};
    return is_split ? after - free.begin() : 0;
  }
};

// Makes a batch of the first `count` free dimensions of `split`, against which `other` repeats.
void MoveToBatch(Builder& builder, size_t count, Side& split, Side& other) {
  split.batch.assign(split.free.begin(), split.free.begin() + count);
  split.free.erase(split.free.begin(), split.free.begin() + count);
  Extents sizes = {split.Size(split.batch)};
  sizes.append(other.array->shape.dims());
  other.array =
      builder.Broadcast(other.array, sizes, OtherDims(other.array->shape.rank() + 1, {0}));
  other.batch = {0};
  for (int64_t& dim : llvm::concat<int64_t>(other.contracting, other.free)) ++dim;
}

// `a` and `b` are batches of matrices. Threads never share a sum, so one product of a small result
// and a great depth is cut into a batch, whose results are added.
Instruction* Multiply(Module& module, Builder& builder, const Shape& shape, Instruction* a,
                      Instruction* b, const DotDims& dims) {
  constexpr int64_t kParts = Machine().cores * 2;
  constexpr int64_t kMinPartDepth = 4096;  // Several of the runtime's own blocks.
  constexpr auto kMaxSide = static_cast<int64_t>(runtime::tiling::kColumnUnit);
  const Extent depth = a->shape.dim(dims.lhs_contracting[0]);
  if (shape.dim(0) != 1 || std::max(shape.dim(1).max(), shape.dim(2).max()) > kMaxSide ||
      depth.max() < kParts * kMinPartDepth)
    return builder.Add(Opcode::kDot, shape, {a, b}, dims);

  const auto product = [&](Extent begin, int64_t parts, Extent part_depth) {
    const auto cut = [&](Instruction* matrix, int64_t dim) {
      Extents sizes = matrix->shape.dims();
      sizes[dim] = part_depth;
      sizes.insert(sizes.begin() + dim, parts);
      Instruction* in_parts =
          builder.Reshape(builder.SliceDim(matrix, dim, begin, begin + parts * part_depth),
                          llvm::ArrayRef<Extent>(sizes).drop_front());
      return dim == 1 ? in_parts : builder.Transpose(in_parts, {1, 0, 2});
    };
    Instruction* sums =
        builder.Add(Opcode::kDot, shape.WithDims({parts, shape.dim(1), shape.dim(2)}),
                    {cut(a, dims.lhs_contracting[0]), cut(b, dims.rhs_contracting[0])}, dims);
    return builder.Reduce(
        sums, builder.Splat(Shape(shape.type()), 0), {0},
        &AddBinaryCallee(module, builder.computation(), Opcode::kAdd, shape.type()));
  };
  Instruction* sum = product(0, kParts, FloorDiv(depth, kParts));
  if (const Extent rest = Mod(depth, kParts); rest != 0)
    sum = builder.Elementwise(Opcode::kAdd, {sum, product(depth - rest, 1, rest)});
  return builder.Reshape(sum, shape.dims());
}

}  // namespace

Instruction* CanonicalizeDot(Module& module, Builder& builder, const Instruction& op) {
  if (!op.Is(Opcode::kDot) || op.Get<DotDims>().stays_in_loops) return nullptr;
  const auto& dims = op.Get<DotDims>();
  const auto side = [&](size_t i, const Dims& batch, const Dims& contracting) {
    return Side{op.operand(i), batch, contracting,
                OtherDims(op.operand(i)->shape.rank(), batch, contracting)};
  };
  Side lhs = side(0, dims.lhs_batch, dims.lhs_contracting);
  Side rhs = side(1, dims.rhs_batch, dims.rhs_contracting);
  const std::optional<ElementType> accumulator = RuntimeAccumulator(op);
  const int64_t depth = lhs.MaxSize(lhs.contracting);
  if (!accumulator || !IsWorthAGemmCall(lhs.MaxSize(lhs.free), rhs.MaxSize(rhs.free), depth))
    return nullptr;

  // The larger operand decides the order of the contracting dimensions, and is the one not copied.
  const bool rhs_leads = rhs.MaxSize(rhs.free) > lhs.MaxSize(lhs.free);
  Side& larger = rhs_leads ? rhs : lhs;
  const Dims order = SortingOrder(larger.contracting);
  for (Side* each : {&lhs, &rhs}) {
    each->contracting = Pick(each->contracting, order);
    if (!RuntimeWidens(each->array->type(), *accumulator))
      each->array = builder.Convert(each->array, *accumulator);
  }
  const size_t moved = larger.batch.empty() ? larger.FreeDimsBeforeDepth() : 0;
  if (moved > 0) MoveToBatch(builder, moved, larger, rhs_leads ? lhs : rhs);

  // Vectors run along the right operand's columns. If those are few, and the left operand would
  // have to be transposed, the two change sides.
  const int64_t columns = rhs.MaxSize(rhs.free);
  const bool is_swapped = !lhs.IsContiguousInDepth() && columns > 1 && columns < kVectorLanes &&
                          lhs.MaxSize(lhs.free) >= 2 * kVectorLanes;
  if (is_swapped) std::swap(lhs, rhs);

  const Shape shape(*accumulator, {lhs.Size(lhs.batch), lhs.Size(lhs.free), rhs.Size(rhs.free)});
  const DotDims canonical{
      {0}, {lhs.IsContiguousInDepth() ? 2 : 1}, {0}, {rhs.IsContiguousInDepth() ? 2 : 1}};
  Instruction* a = lhs.AsMatrices(builder);
  Instruction* b = rhs.AsMatrices(builder);
  // Matrices that meet the same one, as the heads of a group do their keys, are stacked.
  Extent stacked = moved == 0 && lhs.IsContiguousInDepth() ? RepeatCount(*b, 0) : 1;
  Instruction* first = stacked.is_static() ? nullptr : FirstMatrix(builder, b);
  if (first == nullptr && !stacked.is_static()) stacked = 1;
  const Extents sizes = {*ExactQuotient(shape.dim(0), stacked), shape.dim(1) * stacked,
                         shape.dim(2)};
  a = builder.Reshape(a, {sizes[0], a->shape.dim(1) * stacked, a->shape.dim(2)});
  b = first != nullptr ? first
                       : builder.Slice(b, {{0, 0, 0}, b->shape.dims(), {stacked.value(), 1, 1}});
  Instruction* product = builder.Reshape(
      Multiply(module, builder, shape.WithDims(sizes), a, b, canonical), shape.dims());
  if (is_swapped) product = builder.Transpose(product, {0, 2, 1});
  if (moved > 0 && rhs_leads) product = builder.Transpose(product, {1, 0, 2});
  return builder.Convert(builder.Reshape(product, op.shape.dims()), op.type());
}

}  // namespace hlo2cpp
