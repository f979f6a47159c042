#include "compiler/schedule/products.h"

#include <algorithm>
#include <utility>

#include "compiler/index/index_maps.h"

namespace hlo2cpp {
namespace {

// Below these a call costs more than its blocking gains, and loops can take in their neighbours.
constexpr int64_t kMinDepth = 8;
constexpr int64_t kMinMultiplyAdds = 8192;
constexpr int64_t kMinMatrixVectorElements = 32768;
// Each tile of rows reads all of `b` again.
constexpr int64_t kMinTileRows = 64;
constexpr int64_t kMaxRereadBytes = 128 << 10;
// Unless the array that tiles keep in cache is far larger than `b`, as the scores of attention are.
constexpr int64_t kMaxThinSide = 128;

bool IsWorthACall(int64_t m, int64_t n, int64_t k) {
  if (k < kMinDepth || (m == 1 && n == 1)) return false;
  return m * n >= CeilDiv(m == 1 || n == 1 ? kMinMatrixVectorElements : kMinMultiplyAdds, k);
}

// One operand's dimensions, in three groups.
struct Side {
  Instruction* array;
  Dims batch;
  Dims contracting;
  Dims free;

  int64_t Size(const Dims& group) const { return Product(Pick(array->shape.dims(), group)); }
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
    const bool is_split = Size({free.begin(), after}) > 1 && Size({after, free.end()}) > 1;
    return is_split ? after - free.begin() : 0;
  }
};

// Makes a batch of the first `count` free dimensions of `split`, against which `other` repeats.
void MoveToBatch(Builder& builder, size_t count, Side& split, Side& other) {
  split.batch.assign(split.free.begin(), split.free.begin() + count);
  split.free.erase(split.free.begin(), split.free.begin() + count);
  Dims sizes = {split.Size(split.batch)};
  sizes.append(other.array->shape.dims());
  other.array =
      builder.Broadcast(other.array, sizes, OtherDims(other.array->shape.rank() + 1, {0}));
  other.batch = {0};
  for (int64_t& dim : llvm::concat<int64_t>(other.contracting, other.free)) ++dim;
}

}  // namespace

Instruction* CanonicalizeDot(Builder& builder, const Instruction& op) {
  if (!op.Is(Opcode::kDot)) return nullptr;
  const auto& dims = op.Get<DotDims>();
  const auto side = [&](size_t i, const Dims& batch, const Dims& contracting) {
    return Side{op.operand(i), batch, contracting,
                OtherDims(op.operand(i)->shape.rank(), batch, contracting)};
  };
  Side lhs = side(0, dims.lhs_batch, dims.lhs_contracting);
  Side rhs = side(1, dims.rhs_batch, dims.rhs_contracting);
  const std::optional<ElementType> accumulator = RuntimeAccumulator(op);
  const int64_t depth = lhs.Size(lhs.contracting);
  if (!accumulator || !IsWorthACall(lhs.Size(lhs.free), rhs.Size(rhs.free), depth)) return nullptr;

  // The larger operand decides the order of the contracting dimensions, and is the one not copied.
  const bool rhs_leads = rhs.Size(rhs.free) > lhs.Size(lhs.free);
  Side& larger = rhs_leads ? rhs : lhs;
  Dims order = AllDims(static_cast<int64_t>(larger.contracting.size()));
  llvm::sort(order,
             [&](int64_t a, int64_t b) { return larger.contracting[a] < larger.contracting[b]; });
  for (Side* each : {&lhs, &rhs}) {
    each->contracting = Pick(each->contracting, order);
    if (!RuntimeWidens(each->array->type(), *accumulator))
      each->array = builder.Convert(each->array, *accumulator);
  }
  const size_t moved = larger.batch.empty() ? larger.FreeDimsBeforeDepth() : 0;
  if (moved > 0) MoveToBatch(builder, moved, larger, rhs_leads ? lhs : rhs);

  const Shape shape(*accumulator, {lhs.Size(lhs.batch), lhs.Size(lhs.free), rhs.Size(rhs.free)});
  const DotDims canonical{
      {0}, {lhs.IsContiguousInDepth() ? 2 : 1}, {0}, {rhs.IsContiguousInDepth() ? 2 : 1}};
  Instruction* product = builder.Add(Opcode::kDot, shape,
                                     {lhs.AsMatrices(builder), rhs.AsMatrices(builder)}, canonical);
  if (moved > 0 && rhs_leads) product = builder.Transpose(product, {1, 0, 2});
  return builder.Convert(builder.Reshape(product, op.shape.dims()), op.type());
}

std::optional<MatrixProduct> AsProduct(const Instruction& op) {
  if (!op.Is(Opcode::kDot) || op.shape.rank() != 3 || RuntimeAccumulator(op) != op.type())
    return std::nullopt;
  const auto& dims = op.Get<DotDims>();
  const int64_t depth = Product(ReductionSizes(op));
  if (dims.lhs_batch != Dims{0} || dims.rhs_batch != Dims{0} || op.operand(0)->shape.rank() != 3 ||
      op.operand(1)->shape.rank() != 3 || !IsWorthACall(op.shape.dim(1), op.shape.dim(2), depth)) {
    return std::nullopt;
  }
  MatrixProduct product{op.shape.dims(), depth, ViewOf(*op.operand(0), op.type(), 1),
                        ViewOf(*op.operand(1), op.type(), 1), op.type()};
  if (dims.lhs_contracting[0] == 1) std::swap(product.a.strides[1], product.a.strides[2]);
  if (dims.rhs_contracting[0] == 2) std::swap(product.b.strides[1], product.b.strides[2]);
  return product;
}

runtime::GemmShape MatrixProduct::Shape(int64_t tile_count) const {
  const Dims tile = Tiling::Of(sizes, tile_count)->tile_sizes();
  const auto size = [](int64_t value) { return static_cast<size_t>(value); };
  return {size(tile[0]),
          size(tile[1]),
          size(tile[2]),
          size(depth),
          {size(a.strides[0]), size(a.strides[1]), size(a.strides[2])},
          {size(b.strides[0]), size(b.strides[1]), size(b.strides[2])},
          {size(sizes[1] * sizes[2]), size(sizes[2])}};
}

runtime::GemmStrategy MatrixProduct::Strategy(int64_t tile_count) const {
  return runtime::ChooseGemmStrategy(Shape(tile_count), a.element_bytes(), b.element_bytes());
}

runtime::ScratchBytes MatrixProduct::Scratch(int64_t tile_count) const {
  return runtime::GemmScratch(Strategy(tile_count), Shape(tile_count), a.element_bytes(),
                              b.element_bytes(), ByteWidth(accumulator));
}

std::optional<int64_t> MatrixProduct::PackedBytes(int64_t tile_count) const {
  const runtime::GemmShape shape = Shape(tile_count);
  const size_t packed_width = ByteWidth(accumulator);
  // Packing widens, and a product of few rows waits for its weights to arrive.
  const bool waits_longer =
      b.element_bytes() < packed_width && static_cast<int64_t>(shape.m) < kMinTileRows;
  const bool differs_by_tile = tile_count > 1 && b.strides[0] != 0;
  if (Strategy(tile_count) != runtime::GemmStrategy::kBlocked || waits_longer || differs_by_tile)
    return std::nullopt;
  return runtime::PackedWeightsBytes(shape, packed_width);
}

bool CanTileProduct(const MatrixProduct& product, int64_t count) {
  const std::optional<Tiling> tiling = Tiling::Of(product.sizes, count);
  if (!tiling || tiling->tile_sizes()[2] != product.sizes[2]) return false;
  const int64_t rows = tiling->tile_sizes()[1];
  const int64_t b_bytes = product.depth * product.sizes[2] * ByteWidth(product.accumulator);
  const bool is_thin = std::min(product.depth, product.sizes[2]) <= kMaxThinSide;
  return rows == product.sizes[1] ||
         (rows >= kMinTileRows && (b_bytes <= kMaxRereadBytes || is_thin));
}

void DescribeProduct(const MatrixProduct& product, Step& step) {
  step.sizes = product.sizes;
  step.work = static_cast<double>(Product(product.sizes)) * static_cast<double>(product.depth) / 2;
  const Position at = VariablePosition(product.sizes);
  const Index k = Index::Variable(kFirstInnerVariable, {0, product.depth - 1});
  const auto read = [&](const StridedView& view, const Index& row, const Index& column) {
    step.reads.push_back({view.value, at[0] * view.strides[0] + row * view.strides[1] +
                                          column * view.strides[2] + view.offset});
  };
  read(product.a, at[1], k);
  read(product.b, k, at[2]);
}

}  // namespace hlo2cpp
