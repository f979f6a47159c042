#include "compiler/passes/optimize/one_hot_products.h"

#include <cmath>
#include <optional>

#include "compiler/cost/machine.h"
#include "compiler/passes/analysis/positions.h"
#include "compiler/passes/rewriting/expression.h"
#include "compiler/passes/rewriting/rewrite.h"

namespace hlo2cpp {
namespace {

// The lookup takes some eight ops for each element of the result and of the table, where the
// product takes one for each row and class.
constexpr int64_t kMinClasses = 2 * kVectorLanes;
constexpr int64_t kMinRows = 8;

// If `array` is 1 at one position along `dim` and 0 elsewhere: an array of its sizes that holds
// that position, which may be out of range.
Instruction* HotPositions(const Instruction& array, int64_t dim) {
  if (!array.Is(Opcode::kConvert)) return nullptr;
  const Instruction& test = *array.operand(0);
  if (!test.Is(Opcode::kCompare) || test.Get<Comparison>().direction != Direction::kEq)
    return nullptr;
  for (const int side : {0, 1}) {
    Instruction* positions = test.operand(side);
    if (positions->Is(Opcode::kBroadcast) && !llvm::is_contained(positions->dimensions(), dim) &&
        HoldsPositions(*test.operand(1 - side), dim))
      return positions;
  }
  return nullptr;
}

Instruction* LookUp(Module& module, Builder& b, const Instruction& dot) {
  if (!dot.Is(Opcode::kDot)) return nullptr;
  const auto& dims = dot.Get<DotDims>();
  if (!dims.lhs_batch.empty() || dims.lhs_contracting.size() != 1 ||
      IsFloat(dot.type()) != IsFloat(dot.operand(1)->type()) || dot.type() == ElementType::kPred)
    return nullptr;
  const int64_t dim = dims.lhs_contracting[0];
  const int64_t table_dim = dims.rhs_contracting[0];
  const int64_t classes = dot.operand(0)->shape.dim(dim);
  const int64_t rows = dot.operand(0)->shape.element_count() / classes;
  Instruction* hot = HotPositions(*dot.operand(0), dim);
  if (hot == nullptr || classes < kMinClasses || rows < kMinRows) return nullptr;

  const int64_t columns = dot.shape.element_count() / rows;
  const Dims sizes = {rows, columns};
  Dims order = OtherDims(dot.operand(1)->shape.rank(), table_dim);
  order.insert(order.begin(), table_dim);
  const Expr table(b, b.Reshape(b.Transpose(dot.operand(1), order), {classes, columns}));
  const Expr positions(b, b.Reshape(b.SliceDim(hot, dim, 0, 1), {rows}));

  IndexingDims gather;
  gather.window_dims = {1};
  gather.collapsed_dims = gather.index_map = {0};
  gather.index_vector_dim = 1;
  gather.slice_sizes = {1, columns};
  const Expr nearest(b, b.Add(Opcode::kGather, table.shape().WithDims(sizes),
                              {table.get(), positions.get()}, gather));
  const Expr is_class = (positions >= 0) & (positions < static_cast<double>(classes));
  const Expr picked = Select({b, b.Broadcast(is_class.get(), sizes, {0})}, nearest, 0);
  Expr result = picked.Convert(dot.type());
  if (IsFloat(table.type())) {
    // Any other element of the column that is not finite makes the sum NaN.
    const auto count = [](Expr x) {
      return (~Expr(x.builder(), x.builder().Add(Opcode::kIsFinite,
                                                 x.shape().WithType(ElementType::kPred), x.get())))
          .Convert(ElementType::kS32);
    };
    Instruction* in_column =
        b.Reduce(count(table).get(), b.Splat(Shape(ElementType::kS32), 0), {0},
                 &AddBinaryCallee(module, b.computation(), Opcode::kAdd, ElementType::kS32));
    result = Select(count(picked) == Expr(b, b.Broadcast(in_column, sizes, {1})), result + 0, NAN);
  }
  return b.Reshape(result.get(), dot.shape.dims());
}

}  // namespace

bool LookUpOneHotProducts(Module& module) {
  return Rewrite(module, [&](Builder& b, Instruction& op) { return LookUp(module, b, op); });
}

}  // namespace hlo2cpp
