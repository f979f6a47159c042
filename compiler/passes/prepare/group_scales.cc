#include "compiler/passes/prepare/group_scales.h"

#include <optional>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/movement.h"
#include "compiler/index/index_maps.h"
#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/analysis/repeats.h"
#include "compiler/passes/prepare/quantized_matrix.h"
#include "compiler/passes/rewriting/matrix_product.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "runtime/gemm/blocking.h"

namespace hlo2cpp {
namespace {

// From the terms of a sum back to a dot: each op, and the operand that leads on.
using Path = std::vector<std::pair<const Instruction*, size_t>>;

constexpr size_t kMaxPath = 8;  // Two scales, a conversion, and moves between them.

struct Facts {
  llvm::DenseSet<const Instruction*> constants;
  IntegerRanges ranges;
  UseCounts uses;
};

const Instruction* FindDot(const Instruction& op, const Facts& facts, Path& path) {
  if (facts.uses.lookup(&op) != 1 || path.size() > kMaxPath) return nullptr;
  if (op.Is(Opcode::kDot)) return &op;
  const bool leads_on =
      op.Is(Opcode::kReshape) || op.Is(Opcode::kTranspose) ||
      (op.type() == ElementType::kF32 && (op.Is(Opcode::kMultiply) || op.Is(Opcode::kConvert)));
  for (size_t i = 0; leads_on && i < op.operands.size(); ++i) {
    path.emplace_back(&op, i);
    if (const Instruction* dot = FindDot(*op.operand(i), facts, path)) return dot;
    path.pop_back();
  }
  return nullptr;
}

// Whether a reduce adds up the matrices of the dot's batch.
bool SumsTheBatch(const Instruction& reduce, const Path& path, const Instruction& dot) {
  const Position term = VariablePosition(ReductionSizes(reduce), kFirstInnerVariable);
  Position at = OperandAccess(reduce, 0, VariablePosition(reduce.shape.dims()), term).position;
  for (const auto& [op, operand] : path) at = OperandAccess(*op, operand, at).position;
  return at[0] == term[0] && ReductionSizes(reduce)[0] == dot.shape.dim(0) &&
         llvm::none_of(llvm::drop_begin(at),
                       [](const Index& index) { return index.Uses(kFirstInnerVariable); });
}

// One operand of the dot.
struct Side {
  Side(const Instruction& dot, size_t operand) : array(dot.operand(operand)) {
    const auto& dims = dot.Get<DotDims>();
    summed = operand == 0 ? Dims{dims.lhs_batch[0], dims.lhs_contracting[0]}
                          : Dims{dims.rhs_batch[0], dims.rhs_contracting[0]};
    own_dims = OtherDims(array->shape.rank(), summed);
    const auto count = static_cast<int64_t>(own_dims.size());
    result_dims = AllDims(count);
    for (int64_t& dim : result_dims) dim += operand == 0 ? 1 : dot.shape.rank() - count;
    own_dims.insert(own_dims.begin(), summed[0]);
    result_dims.insert(result_dims.begin(), 0);
  }

  // Takes a factor of the dot's result, unless that varies with the other operand's elements.
  bool Scale(Builder& builder, Instruction* factor) {
    const Extents sizes = factor->shape.dims();
    const Dims others = OtherDims(factor->shape.rank(), result_dims);
    if (llvm::any_of(others, [&](int64_t dim) {
          return sizes[dim].min() < 1 || RepeatCount(*factor, dim) != sizes[dim];
        }))
      return false;
    // The scales of weights must not come to depend on the number of rows.
    if (array->shape.is_static() && StaticSource(factor) != nullptr)
      factor = AtBounds(builder, factor);
    for (const int64_t dim : others) factor = builder.SliceDim(factor, dim, 0, 1);
    factor = builder.Reshape(factor, Pick(sizes, result_dims));
    scales = scales == nullptr ? factor : builder.Elementwise(Opcode::kMultiply, {scales, factor});
    return true;
  }

  Instruction* Scaled(Builder& builder) const {
    Instruction* wide = builder.Convert(array, ElementType::kF32);
    if (scales == nullptr) return wide;
    const Dims order = SortingOrder(own_dims);
    return builder.Elementwise(
        Opcode::kMultiply, {wide, builder.Broadcast(builder.Transpose(scales, order),
                                                    wide->shape.dims(), Pick(own_dims, order))});
  }

  Instruction* array;
  Instruction* scales = nullptr;
  Dims summed;                 // The groups, and the depth of each.
  Dims own_dims, result_dims;  // The groups and the free dimensions, here and in the result.
};

// The array that `moves` would turn into `array`.
Instruction* Unmove(Builder& builder, Instruction* array, llvm::ArrayRef<Path::value_type> moves) {
  for (const Instruction* move : llvm::make_first_range(moves)) {
    if (move->Is(Opcode::kReshape)) array = builder.Reshape(array, move->operand(0)->shape.dims());
    if (move->Is(Opcode::kTranspose))
      array = builder.Transpose(array, SortingOrder(move->dimensions()));
  }
  return array;
}

// Which operand of a dot over groups is quantised weights, if either is.
std::optional<size_t> FindWeights(const Instruction& dot, const Facts& facts) {
  const auto& dims = dot.Get<DotDims>();
  if (dims.lhs_batch.size() != 1 || dims.lhs_contracting.size() != 1 ||
      !IsMultiple(ReductionSizes(dot)[0], int64_t{runtime::tiling::kDepthUnit}))
    return std::nullopt;
  for (const size_t side : {1, 0}) {
    const Instruction &weights = *dot.operand(side), &other = *dot.operand(1 - side);
    const auto range = WholeNumbersIn(weights, facts.ranges);
    if (!facts.constants.contains(&weights) || !range || !range->Fits(ElementType::kS16)) continue;
    if (dot.type() == ElementType::kF32) return side;
    // Bytes cannot overflow such a sum. With many rows, though, they multiply quicker than floats.
    constexpr int64_t kMaxGroup = 1 << 15;
    const int64_t group = ReductionSizes(dot)[0].value();
    const int64_t rows = other.shape.element_count().max() / group / dot.shape.dim(0).value();
    const auto is_bytes = [&](const Instruction& array) {
      const auto bounds = WholeNumbersIn(array, facts.ranges);
      return bounds && (bounds->Fits(ElementType::kS8) || bounds->Fits(ElementType::kU8));
    };
    if (dot.type() == ElementType::kS32 && is_bytes(weights) && is_bytes(other) &&
        group <= kMaxGroup && rows < static_cast<int64_t>(runtime::tiling::kFewRows))
      return side;
  }
  return std::nullopt;
}

Instruction* AsOneProduct(Builder& builder, const Instruction& reduce, const Facts& facts) {
  if (!reduce.Is(Opcode::kReduce) || reduce.operands.size() != 2 ||
      reduce.type() != ElementType::kF32 || reduce.dimensions().size() != 1 ||
      MonoidOf(*reduce.callees[0], 0) != Opcode::kAdd || SplatFloat(*reduce.operand(1)) != 0.0)
    return nullptr;
  Path path;
  const Instruction* dot = FindDot(*reduce.operand(0), facts, path);
  const std::optional<size_t> weights = dot != nullptr ? FindWeights(*dot, facts) : std::nullopt;
  if (!weights || !SumsTheBatch(reduce, path, *dot)) return nullptr;

  Side sides[] = {{*dot, 0}, {*dot, 1}};
  for (size_t i = 0; i < path.size(); ++i) {
    const auto [op, operand] = path[i];
    if (!op->Is(Opcode::kMultiply)) continue;
    Instruction* scales = op->operand(1 - operand);
    Instruction* factor =
        Unmove(builder, scales, llvm::ArrayRef<Path::value_type>(path).drop_front(i));
    if (!(facts.constants.contains(StaticSource(scales)) &&
          sides[*weights].Scale(builder, factor)) &&
        !sides[1 - *weights].Scale(builder, factor))
      return nullptr;
  }
  const Extents& sizes = dot->shape.dims();
  Instruction* sum =
      builder.Add(Opcode::kDot, Shape(ElementType::kF32, Extents(sizes.begin() + 1, sizes.end())),
                  {sides[0].Scaled(builder), sides[1].Scaled(builder)},
                  DotDims{{}, sides[0].summed, {}, sides[1].summed});
  // In the place of every term, to be moved as they were.
  sum = builder.Broadcast(sum, sizes, OtherDims(dot->shape.rank(), {0}));
  for (const Instruction* op : llvm::make_first_range(llvm::reverse(path))) {
    if (IsRearrangement(*op))
      sum = builder.Add(op->opcode, op->shape.WithType(sum->type()), {sum}, op->attributes);
  }
  return builder.Reshape(builder.SliceDim(sum, reduce.dimensions()[0], 0, 1), reduce.shape.dims());
}

}  // namespace

bool MoveGroupScalesIntoProducts(Module& module) {
  const Facts facts{FindConstantValues(module), IntegerRanges(module), CountUses(module)};
  return Rewrite(
      module, [&](Builder& builder, Instruction& op) { return AsOneProduct(builder, op, facts); });
}

}  // namespace hlo2cpp
