#include "compiler/passes/optimize/lookup_products.h"

#include <optional>

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/rewriting/matrix_product.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "runtime/gemm/blocking.h"

namespace hlo2cpp {
namespace {

// The product of the whole array is stored, and should stay in cache.
constexpr int64_t kMaxStoredBytes = Machine().l3_bytes / kLiveArrays;

// A gather or dynamic slice that takes whole rows, which lie along `dim` of its result and
// `source_dim` of its operand.
struct Lookup {
  const Instruction* op;
  int64_t dim;
  int64_t source_dim;

  Instruction* source() const { return op->operand(0); }
};

// The dimension of a reshape's operand that has the same elements as its own `dim`.
std::optional<int64_t> DimBeforeReshape(const Instruction& reshape, int64_t dim) {
  const Shape& before = reshape.operand(0)->shape;
  const Extents strides = RowMajorStrides(before.dims());
  const Extent stride = RowMajorStrides(reshape.shape.dims())[dim];
  for (int64_t each = 0; each < before.rank(); ++each) {
    if (before.dim(each) == reshape.shape.dim(dim) && strides[each] == stride) return each;
  }
  return std::nullopt;
}

std::optional<Lookup> AsLookup(const Instruction& rows, int64_t dim) {
  if (rows.Is(Opcode::kReshape)) {
    const std::optional<int64_t> before = DimBeforeReshape(rows, dim);
    return before ? AsLookup(*rows.operand(0), *before) : std::nullopt;
  }
  Lookup lookup{&rows, dim, dim};
  if (rows.Is(Opcode::kGather)) {
    const auto& gather = rows.Get<IndexingDims>();
    const auto* window = llvm::find(gather.window_dims, dim);
    if (window == gather.window_dims.end()) return std::nullopt;
    lookup.source_dim =
        OtherDims(lookup.source()->shape.rank(), gather.collapsed_dims,
                  gather.operand_batching_dims)[window - gather.window_dims.begin()];
  } else if (!rows.Is(Opcode::kDynamicSlice)) {
    return std::nullopt;
  }
  if (lookup.source()->shape.dim(lookup.source_dim) != rows.shape.dim(dim)) return std::nullopt;
  return lookup;
}

// [.., columns], with the other dimensions of `array` first.
Instruction* Multiply(Builder& b, Instruction* array, int64_t dim, Instruction* matrix,
                      ElementType type) {
  Extents sizes = Pick(array->shape.dims(), OtherDims(array->shape.rank(), dim));
  sizes.push_back(matrix->shape.dim(1));
  return b.Add(Opcode::kDot, Shape(type, sizes), {array, matrix}, DotDims{{}, {dim}, {}, {0}});
}

// The same elements as Multiply gives for the lookup's result.
Instruction* LookUpProduct(Builder& b, const Lookup& lookup, Instruction* matrix,
                           ElementType type) {
  Instruction* all = Multiply(b, lookup.source(), lookup.source_dim, matrix, type);
  Dims in_place = AllDims(all->shape.rank() - 1);
  in_place.insert(in_place.begin() + lookup.source_dim, all->shape.rank() - 1);
  llvm::SmallVector<Instruction*> operands(lookup.op->operands.begin(), lookup.op->operands.end());
  operands[0] = b.Transpose(all, in_place);

  Extents sizes = lookup.op->shape.dims();
  sizes[lookup.dim] = matrix->shape.dim(1);
  Attributes attributes = lookup.op->attributes;
  if (auto* gather = std::get_if<IndexingDims>(&attributes))
    gather->slice_sizes[lookup.source_dim] = matrix->shape.dim(1);
  Dims columns_last = OtherDims(lookup.op->shape.rank(), lookup.dim);
  columns_last.push_back(lookup.dim);
  return b.Transpose(b.Add(lookup.op->opcode, Shape(type, sizes), operands, attributes),
                     columns_last);
}

class Rewriter {
 public:
  explicit Rewriter(const Module& module) : invariants_(FindLoopInvariants(module)) {
    for (const auto& computation : module.computations) {
      for (const auto& op : computation->instructions) {
        if (!op->Is(Opcode::kWhile)) continue;
        if (const auto loop = AsCountedLoop(*op)) trips_[op->callees[1]] = loop->trip_count.max();
      }
    }
  }

  Instruction* Rewrite(Builder& b, const MatrixProduct& product) const {
    const int64_t dim = product.depth_dim();
    Instruction* rows = product.rows();
    // Partial sums must not be rounded to a narrow type.
    const bool has_parts = rows->Is(Opcode::kConcatenate) && rows->dimensions()[0] == dim &&
                           !IsNarrowFloat(product.type());
    const Builder::Operands parts = has_parts ? Builder::Operands(rows->operands) : rows;
    const auto lookup_in = [&](const Instruction* part) {
      const std::optional<Lookup> lookup = AsLookup(*part, dim);
      return lookup && Gains(*lookup, product, b.computation()) ? lookup : std::nullopt;
    };
    const auto is_lookup = [&](const Instruction* part) { return lookup_in(part).has_value(); };
    if (llvm::none_of(parts, is_lookup)) return nullptr;

    Instruction* table = product.TableAsMatrix(b);
    Instruction* sum = nullptr;
    Extent start = 0;
    for (Builder::Operands rest = parts; !rest.empty();) {
      const std::optional<Lookup> lookup = lookup_in(rest.front());
      const Builder::Operands run = lookup ? rest.take_front() : rest.take_until(is_lookup);
      rest = rest.drop_front(run.size());
      Instruction* part = b.Concatenate(run, dim);
      Instruction* matrix = b.SliceDim(table, 0, start, start + part->shape.dim(dim));
      start += part->shape.dim(dim);
      Instruction* term = b.Reshape(lookup ? LookUpProduct(b, *lookup, matrix, product.type())
                                           : Multiply(b, part, dim, matrix, product.type()),
                                    {product.row_count(), product.column_count()});
      sum = sum == nullptr ? term : b.Elementwise(Opcode::kAdd, {sum, term});
    }
    return product.ResultFrom(b, sum);
  }

 private:
  bool Gains(const Lookup& lookup, const MatrixProduct& product, const Computation& where) const {
    const Shape& source = lookup.source()->shape;
    const int64_t depth = source.dim(lookup.source_dim).max();
    const int64_t all_rows =
        Product(Pick(source.dims(), OtherDims(source.rank(), lookup.source_dim))).max();
    const int64_t rows = product.row_count().max(), columns = product.column_count().max();
    if (rows < 1 || !IsWorthAGemmCall(all_rows, columns, depth) ||
        all_rows * columns > kMaxStoredBytes / ByteWidth(product.type()))
      return false;
    if (rows >= 2 * all_rows) return true;
    // With few rows, a product waits for its table. With all of them it runs at full speed.
    return invariants_.contains(lookup.source()) && invariants_.contains(product.table()) &&
           rows < 2 * int64_t{runtime::tiling::kTileRows} &&
           trips_.lookup(&where) >= all_rows / rows;
  }

  llvm::DenseSet<const Instruction*> invariants_;
  llvm::DenseMap<const Computation*, int64_t> trips_;  // Of the bodies of counted loops.
};

}  // namespace

bool MultiplyBeforeLookups(Module& module) {
  const Rewriter rewriter(module);
  return Rewrite(module, [&](Builder& b, Instruction& op) -> Instruction* {
    for (const size_t side : {0, 1}) {
      const std::optional<MatrixProduct> product = MatrixProduct::Of(op, side);
      if (Instruction* moved = product ? rewriter.Rewrite(b, *product) : nullptr) return moved;
    }
    return nullptr;
  });
}

}  // namespace hlo2cpp
