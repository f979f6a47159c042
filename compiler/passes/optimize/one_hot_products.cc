#include "compiler/passes/optimize/one_hot_products.h"

#include <optional>

#include "compiler/cost/machine.h"
#include "compiler/passes/analysis/positions.h"
#include "compiler/passes/rewriting/matrix_product.h"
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

Instruction* LookUp(Module& module, Builder& b, const MatrixProduct& product) {
  const int64_t dim = product.depth_dim();
  Instruction* hot = HotPositions(*product.rows(), dim);
  if (hot == nullptr || product.depth().min() < 1 || product.depth().max() < kMinClasses ||
      product.row_count().max() < kMinRows)
    return nullptr;

  const Extents sizes = {product.row_count(), product.column_count()};
  const Expr table(b, product.TableAsMatrix(b));
  const Expr positions(b, b.Reshape(b.SliceDim(hot, dim, 0, 1), {product.row_count()}));
  const Expr is_below = positions < Expr(b, b.SplatSize(positions.shape(), product.depth()));
  const Expr is_class = (positions >= 0) & is_below;
  const Expr nearest(b, b.Reshape(b.GatherRows(table.get(), positions.get(), 1), sizes));
  const Expr picked = Select({b, b.Broadcast(is_class.get(), sizes, {0})}, nearest, 0);
  const Expr row = Select(is_class, positions.Convert(ElementType::kS32), -1);
  // A sum starts at +0.
  const Expr sums = picked.Convert(product.type()) + 0;
  return product.ResultFrom(b, WithSkippedZeros(module, sums, table, row, row).get());
}

}  // namespace

bool LookUpOneHotProducts(Module& module) {
  return Rewrite(module, [&](Builder& b, Instruction& op) {
    const std::optional<MatrixProduct> product = MatrixProduct::Of(op, 0);
    return product ? LookUp(module, b, *product) : nullptr;
  });
}

}  // namespace hlo2cpp
