#include "compiler/passes/rewriting/matrix_product.h"

#include "compiler/hlo/graph/sizes.h"
#include "compiler/passes/analysis/repeats.h"

#include <cmath>
#include <limits>
#include <vector>

namespace hlo2cpp {
namespace {

bool IsAlwaysFinite(const Instruction* value) {
  while (value->Is(Opcode::kReshape) || value->Is(Opcode::kTranspose)) value = value->operand(0);
  // Only the narrowest floats overflow on an integer.
  return !IsFloat(value->type()) || (value->Is(Opcode::kConvert) && !IsNarrowFloat(value->type()) &&
                                     !IsFloat(value->operand(0)->type()));
}

}  // namespace

std::optional<MatrixProduct> MatrixProduct::Of(const Instruction& op, size_t rows_operand) {
  if (!op.Is(Opcode::kDot) || op.type() == ElementType::kPred) return std::nullopt;
  const auto& dims = op.Get<DotDims>();
  const auto is_of_its_kind = [&](const Instruction* x) {
    return IsFloat(x->type()) == IsFloat(op.type());
  };
  if (!dims.lhs_batch.empty() || dims.lhs_contracting.size() != 1 ||
      !llvm::all_of(op.operands, is_of_its_kind))
    return std::nullopt;
  return MatrixProduct(op, rows_operand);
}

int64_t MatrixProduct::DepthDim(size_t operand) const {
  const auto& dims = dot_->Get<DotDims>();
  return (operand == 0 ? dims.lhs_contracting : dims.rhs_contracting).front();
}

Extent MatrixProduct::FreeSize(size_t operand) const {
  const Shape& shape = dot_->operand(operand)->shape;
  return Product(Pick(shape.dims(), OtherDims(shape.rank(), DepthDim(operand))));
}

Instruction* MatrixProduct::TableAsMatrix(Builder& builder) const {
  Dims order = OtherDims(table()->shape.rank(), DepthDim(1 - side_));
  order.insert(order.begin(), DepthDim(1 - side_));
  return builder.Reshape(builder.Transpose(table(), order), {depth(), column_count()});
}

Instruction* MatrixProduct::ResultFrom(Builder& builder, Instruction* product) const {
  if (side_ == 1)
    product = builder.Transpose(builder.Reshape(product, {row_count(), column_count()}), {1, 0});
  return builder.Reshape(product, dot_->shape.dims());
}

Instruction* AtBounds(Builder& builder, Instruction* array) {
  std::vector<const Instruction*> moves;
  for (; !array->shape.is_static(); array = array->operand(0)) moves.push_back(array);
  for (const Instruction* move : llvm::reverse(moves)) {
    array = builder.Clone(*move, array);
    SubstituteSizes(*array, [](Extent variable) -> Extent { return variable.max(); });
  }
  return array;
}

Instruction* FirstMatrix(Builder& builder, Instruction* batch) {
  if (SourceOfRepeatedMatrix(batch) != nullptr) batch = AtBounds(builder, batch);
  return batch->shape.dim(0).min() < 1 ? nullptr : builder.SliceDim(batch, 0, 0, 1);
}

Expr WithSkippedZeros(Module& module, Expr sums, Expr table, Expr first, Expr last) {
  if (module.arithmetic == Arithmetic::kFast || IsAlwaysFinite(table.get())) return sums;
  Builder& b = sums.builder();
  const Extents& sizes = sums.shape().dims();
  const Expr is_finite(
      b, b.Add(Opcode::kIsFinite, table.shape().WithType(ElementType::kPred), table.get()));
  const Expr row(b, b.Iota(table.shape().WithType(ElementType::kS32), 0));
  // The first or the last row of each column that is not finite.
  const auto find = [&](Opcode monoid, double none) {
    Instruction* initial = b.Splat(Shape(ElementType::kS32), none);
    Instruction* found =
        b.Reduce(Select(is_finite, none, row).get(), initial, {0},
                 &AddBinaryCallee(module, b.computation(), monoid, ElementType::kS32));
    return Expr(b, b.Broadcast(found, sizes, {1}));
  };
  const Expr lowest = find(Opcode::kMinimum, std::numeric_limits<int32_t>::max());
  const Expr highest = find(Opcode::kMaximum, std::numeric_limits<int32_t>::min());
  const Expr none_before = lowest >= Expr(b, b.Broadcast(first.get(), sizes, {0}));
  const Expr none_after = Expr(b, b.Broadcast(last.get(), sizes, {0})) >= highest;
  return Select(none_before & none_after, sums, NAN);
}

}  // namespace hlo2cpp
