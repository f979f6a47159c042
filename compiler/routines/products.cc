#include "compiler/routines/products.h"

#include <algorithm>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/index/index_maps.h"
#include "compiler/routines/narrow.h"
#include "compiler/routines/runtime_shapes.h"
#include "runtime/gemm/plan.h"

namespace hlo2cpp {
namespace {

using runtime::GemmStrategy;

// The header and the function of each strategy, in the order of GemmStrategy.
constexpr std::pair<const char*, const char*> kGemmRoutines[] = {
    {"runtime/gemm/blocked-inl.h", "Gemm<rt::GemmStrategy::kBlocked>"},
    {"runtime/gemm/dot_products-inl.h", "Gemm<rt::GemmStrategy::kDotProducts>"},
    {"runtime/gemm/matrix_vector-inl.h", "Gemm<rt::GemmStrategy::kMatrixVector>"},
    {"runtime/gemm/narrow/vectors-inl.h", "Gemm<rt::GemmStrategy::kNarrowVectors>"}};

size_t Size(int64_t value) { return static_cast<size_t>(value); }

// The runtime's PackedLhsStride and PackedRhsStride, of an extent.
Extent PackedStride(Packing::Role role, Extent length, ElementType type) {
  const int64_t line = static_cast<int64_t>(runtime::tiling::kLineBytes) / ByteWidth(type);
  const Extent lines = CeilDiv(length, line);
  return (role == Packing::Role::kLhs ? FloorDiv(lines, 2) * 2 + 1 : lines) * line;
}

// One operand of a product. Its width is the rows of the left one, or the columns of the right.
struct Factor {
  Factor(const Instruction& array, ElementType accumulator, int64_t contracting)
      : view(ViewOf(array, accumulator, /*batch_rank=*/1)),
        depth_dim(contracting),
        width_dim(3 - contracting),
        packing(array.Is(Opcode::kUnpack) ? &array.Get<Packing>() : nullptr),
        narrow(NarrowFormatOf(array)) {}

  size_t element_bytes() const {
    return ByteWidth(narrow != nullptr ? narrow->element : view.type());
  }

  // If the view covers its value in row-major order, either way round, the sizes in that order.
  Extents DenseSizes() const {
    for (const Dims& order : {Dims{0, 1, 2}, Dims{0, 2, 1}}) {
      const Extents sizes = Pick(view.sizes, order);
      const Extents strides = Pick(view.strides, order);
      // The runtime tells the two ways apart by which stride is 1.
      if (sizes[2].min() > 1 && Product(sizes) == view.value.shape().element_count() &&
          strides[2] == 1 && strides[1] == sizes[2] &&
          (sizes[0] == 1 || strides[0] == sizes[1] * sizes[2])) {
        return sizes;
      }
    }
    return {};
  }

  StridedView view;
  int64_t depth_dim;
  int64_t width_dim;
  const Packing* packing;
  const NarrowFormat* narrow;
};

Extents SizesOfTile(Extents sizes, std::optional<RoutineTile> tile) {
  if (tile) {
    sizes[0] = 1;
    sizes[tile->dim] = tile->size;
  }
  return sizes;
}

bool HasVector(const Instruction& dot) { return dot.shape.dim(1) == 1 || dot.shape.dim(2) == 1; }

// A dot, or one tile of it.
struct Gemm {
  Gemm(const Instruction& dot, std::optional<RoutineTile> part)
      : a(*dot.operand(0), dot.type(), dot.Get<DotDims>().lhs_contracting[0]),
        b(*dot.operand(1), dot.type(), dot.Get<DotDims>().rhs_contracting[0]),
        tile(SizesOfTile(dot.shape.dims(), part)),
        shape(GemmShapeOf({tile[0], tile[1], tile[2], a.view.sizes[a.depth_dim]},
                          Pick(a.view.strides, {0, a.width_dim, a.depth_dim}),
                          Pick(b.view.strides, {0, b.depth_dim, b.width_dim}),
                          {dot.shape.dim(1) * dot.shape.dim(2), dot.shape.dim(2)})),
        strategy(ChooseStrategy(dot)),
        has_bytes(IsInteger(dot.type()) && a.element_bytes() == 1 && b.element_bytes() == 1) {}

  // What suits the bounds is right for any smaller product.
  GemmStrategy ChooseStrategy(const Instruction& dot) const {
    if (b.narrow != nullptr) return runtime::ChooseNarrowStrategy(shape);
    if ((a.packing != nullptr || b.packing != nullptr) && !HasVector(dot))
      return GemmStrategy::kBlocked;
    return runtime::ChooseGemmStrategy(shape, a.element_bytes(), b.element_bytes());
  }

  Factor a;
  Factor b;
  Extents tile;
  RuntimeShape<runtime::GemmShape> shape;
  GemmStrategy strategy;
  bool has_bytes;  // On both sides, so that a lane multiplies several.
};

// `width_dim` is the dimension of the result along which the factor's width lies.
Routine::Operand DescribeFactor(const Instruction& dot, const Gemm& gemm, const Factor& factor,
                                int64_t width_dim) {
  const Position at = VariablePosition(dot.shape.dims());
  const Index k =
      Index::Variable(kFirstInnerVariable, {0, factor.view.sizes[factor.depth_dim] - 1});
  const Extents& strides = factor.view.strides;
  Routine::Operand operand{factor.view, at[0] * strides[0] +
                                            at[width_dim] * strides[factor.width_dim] +
                                            k * strides[factor.depth_dim] + factor.view.offset};
  operand.view.sizes[0] = gemm.tile[0];
  operand.view.sizes[factor.width_dim] = gemm.tile[width_dim];
  // The left operand is read again for each block of columns, and so would be computed again.
  const bool is_read_once = width_dim == 2 || gemm.shape.n <= runtime::tiling::kColumnUnit;
  // Other operands are fetched and packed behind the multiplying, which a prologue's work is not.
  const bool is_transposed = strides[width_dim == 2 ? factor.width_dim : factor.depth_dim] != 1;
  if (factor.narrow != nullptr) {
    operand.wrapper = width_dim == 1 ? "rt::QuantizedRows" : NarrowTypeName(*factor.narrow);
  } else if (factor.packing != nullptr && !HasVector(dot)) {
    operand.wrapper = "rt::Packed";
  } else if (gemm.strategy == GemmStrategy::kBlocked && !gemm.has_bytes && is_read_once &&
             is_transposed) {
    operand.generated_sizes = factor.DenseSizes();
  }
  return operand;
}

PackedForm PackedAs(Packing::Role role, const Factor& factor, int64_t depth_dim, ElementType type) {
  const bool is_lhs = role == Packing::Role::kLhs;
  const Extent depth = factor.view.sizes[depth_dim];
  const Extent width = factor.view.sizes[3 - depth_dim];
  const Extent row = PackedStride(role, is_lhs ? depth : width, type);
  Extents strides = {row * (is_lhs ? width : depth), 1, 1};
  strides[is_lhs ? 3 - depth_dim : depth_dim] = row;
  const bool is_repeated = factor.view.strides[0] == 0;
  return {{role, strides, depth_dim},
          (is_repeated ? 1 : factor.view.sizes[0]) * strides[0],
          is_repeated};
}

}  // namespace

bool IsRuntimeProduct(const Instruction& op) {
  if (!op.Is(Opcode::kDot) || op.shape.rank() != 3 || RuntimeAccumulator(op) != op.type())
    return false;
  const auto& dims = op.Get<DotDims>();
  return !dims.stays_in_loops && dims.lhs_batch == Dims{0} && dims.rhs_batch == Dims{0} &&
         op.operand(0)->shape.rank() == 3 && op.operand(1)->shape.rank() == 3 &&
         IsWorthAGemmCall(op.shape.dim(1).max(), op.shape.dim(2).max(),
                          Product(ReductionSizes(op)).max());
}

Routine DescribeProduct(const Instruction& dot, std::optional<RoutineTile> tile) {
  const Gemm gemm(dot, tile);
  Routine routine(dot);
  const auto [header, function] = kGemmRoutines[static_cast<size_t>(gemm.strategy)];
  routine.header = header;
  routine.function = function;
  routine.shape = ConstantOf(gemm.shape);
  routine.operands = {DescribeFactor(dot, gemm, gemm.a, 1), DescribeFactor(dot, gemm, gemm.b, 2)};
  routine.sizes = routine.blocks = dot.shape.dims();
  routine.tile = tile;
  if (tile) {
    const bool by_rows = tile->dim == RoutineTile::kRows;
    routine.operands[0].tiled_dim = by_rows ? gemm.a.width_dim : 0;
    routine.operands[1].tiled_dim = by_rows ? -1 : 0;
  }
  routine.scratch = runtime::GemmScratch(gemm.strategy, gemm.shape, ByteWidth(dot.type()),
                                         gemm.b.packing != nullptr && gemm.b.narrow == nullptr);
  const auto is_plain = [](const Routine::Operand& operand) {
    return operand.wrapper.empty() && operand.generated_sizes.empty();
  };
  const Extent rows = dot.shape.dim(1);
  if (gemm.strategy == GemmStrategy::kBlocked && !rows.is_static() && rows.min() <= 1 &&
      llvm::all_of(routine.operands, is_plain)) {
    routine.header = "runtime/gemm/any_rows-inl.h";
    routine.function = "GemmOfAnyRows";
    const runtime::ScratchBytes of_vector = runtime::GemmScratch(
        GemmStrategy::kMatrixVector, gemm.shape.WithRows(1), ByteWidth(dot.type()));
    routine.scratch.per_worker = std::max(routine.scratch.per_worker, of_vector.per_worker);
  }
  routine.flops =
      2 * static_cast<double>(dot.shape.element_count().max()) * static_cast<double>(gemm.shape.k);
  return routine;
}

std::optional<PackedForm> ChooseMatrixPacking(const Instruction& dot, size_t operand,
                                              std::optional<RoutineTile> tile) {
  const Gemm gemm(dot, tile);
  const bool is_lhs = operand == 0;
  const Factor& factor = is_lhs ? gemm.a : gemm.b;
  // A product that uses each element only a few times waits for memory, so a copy gains it nothing.
  // Bytes that meet bytes, though, would be gathered into words on every call.
  const bool is_read_in_place =
      !(gemm.has_bytes && gemm.strategy == GemmStrategy::kBlocked) &&
      factor.element_bytes() < Size(ByteWidth(dot.type())) &&
      gemm.tile[is_lhs ? 2 : 1].max() < static_cast<int64_t>(runtime::tiling::kFewRows);
  if (is_read_in_place) return std::nullopt;
  // Dot products only save packing, unless the micro-kernel would be half idle.
  const bool fills_tiles =
      gemm.shape.m >= runtime::tiling::kTileRows && 2 * gemm.tile[2].max() > kVectorLanes;
  if (gemm.strategy == GemmStrategy::kBlocked || (!is_lhs && fills_tiles)) {
    const StridedView& view = factor.view;
    if (!is_lhs && HasNarrowForm(view.type()) && (view.sizes[0] == 1 || view.strides[0] == 0) &&
        (view.sizes[1] * view.sizes[2]).is_static())
      return NarrowForm({view.type()}, view.sizes, factor.depth_dim);
    // Widened, they would go one to a lane.
    if (gemm.has_bytes) return std::nullopt;
    return PackedAs(is_lhs ? Packing::Role::kLhs : Packing::Role::kRhs, factor, factor.depth_dim,
                    dot.type());
  }
  // Times a vector, rows of a few vectors spend more on their ends than on their elements. The
  // matrix is better turned, so that its long side is contiguous, as a packed left operand's depth.
  const int64_t across = factor.view.strides[2] == 1 ? 2 : 1;
  const int64_t length = factor.view.sizes[across].max();
  if (!HasVector(dot) || factor.view.sizes[factor.width_dim] == 1 || length >= 4 * kVectorLanes ||
      factor.view.sizes[3 - across].max() < 4 * length)
    return std::nullopt;
  return PackedAs(Packing::Role::kLhs, factor, 3 - across, dot.type());
}

Routine DescribeMatrixPacking(const Instruction& pack) {
  const auto& packing = pack.Get<Packing>();
  const StridedView view = ViewOf(*pack.operand(0), pack.type(), /*batch_rank=*/1);
  Routine routine(pack);
  routine.header = "runtime/gemm/packing-inl.h";
  routine.function = packing.role == Packing::Role::kLhs ? "PackLhs" : "PackRhs";
  routine.shape = ConstantOf(PackingShapeOf(view, packing.contracting_dim));
  routine.operands = {{view}};
  return routine;
}

}  // namespace hlo2cpp
