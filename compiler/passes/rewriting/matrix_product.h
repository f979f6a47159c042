// A dot seen as one matrix times another, for the passes that do less than the whole product.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_MATRIX_PRODUCT_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_MATRIX_PRODUCT_H_

#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {

// One operand, the `rows`, is [row_count, depth] once its other dimensions are flattened. The other
// is the table, [depth, column_count].
class MatrixProduct {
 public:
  // Nothing unless `op` is a dot of numbers, with no batch, that sums along one dimension.
  static std::optional<MatrixProduct> Of(const Instruction& op, size_t rows_operand);

  Instruction* rows() const { return dot_->operand(side_); }
  Instruction* table() const { return dot_->operand(1 - side_); }
  int64_t depth_dim() const { return DepthDim(side_); }  // Of the rows.
  Extent depth() const { return rows()->shape.dim(depth_dim()); }
  Extent row_count() const { return FreeSize(side_); }
  Extent column_count() const { return FreeSize(1 - side_); }
  ElementType type() const { return dot_->type(); }

  // [depth, column_count].
  Instruction* TableAsMatrix(Builder& builder) const;
  // The dot's result, given one that has the elements of [row_count, column_count].
  Instruction* ResultFrom(Builder& builder, Instruction* product) const;

 private:
  MatrixProduct(const Instruction& dot, size_t side) : dot_(&dot), side_(side) {}
  int64_t DepthDim(size_t operand) const;
  Extent FreeSize(size_t operand) const;

  const Instruction* dot_;
  size_t side_;
};

// `array`, which has a StaticSource, as it is at the bounds of the sizes. What is taken from that
// is constant if the source is.
Instruction* AtBounds(Builder& builder, Instruction* array);

// The first of a batch of matrices, as a batch of one. Null if there may be none to take.
Instruction* FirstMatrix(Builder& builder, Instruction* batch);

// A zero times an infinity is NaN, so a sum cannot just leave out the terms that have a zero
// factor. Row i of `sums` has only the terms of `table`'s rows from first[i] to last[i], which are
// s32. Returns what it would hold with them all.
Expr WithSkippedZeros(Module& module, Expr sums, Expr table, Expr first, Expr last);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_MATRIX_PRODUCT_H_
