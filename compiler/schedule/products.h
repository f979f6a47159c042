// Dots that go to the runtime's GEMM. The rest, tiny or thin, are loops like any other op.
#ifndef HLO2CPP_COMPILER_SCHEDULE_PRODUCTS_H_
#define HLO2CPP_COMPILER_SCHEDULE_PRODUCTS_H_

#include "compiler/passes/rewriting/builder.h"
#include "compiler/schedule/views.h"
#include "runtime/gemm/plan.h"

namespace hlo2cpp {

// Rewrites a dot that is worth it as one of the form [batch, m, n], on types that the runtime
// takes. Returns null for any other instruction.
Instruction* CanonicalizeDot(Builder& builder, const Instruction& op);

struct MatrixProduct {
  Dims sizes;  // Batch, m, n.
  int64_t depth;
  StridedView a;  // Batch, row, depth.
  StridedView b;  // Batch, depth, column.
  ElementType accumulator;

  // Of one of `tile_count` tiles of the result.
  runtime::GemmShape Shape(int64_t tile_count) const;
  runtime::GemmStrategy Strategy(int64_t tile_count) const;
  runtime::ScratchBytes Scratch(int64_t tile_count) const;
  // The size of `b` once it is packed for many products, if that makes them faster.
  std::optional<int64_t> PackedBytes(int64_t tile_count) const;
};

std::optional<MatrixProduct> AsProduct(const Instruction& op);

// Whether the result can be cut into `count` tiles that are still efficient products.
bool CanTileProduct(const MatrixProduct& product, int64_t count);

// Sets the sizes, work and reads of its step: `a`, then `b`.
void DescribeProduct(const MatrixProduct& product, Step& step);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_PRODUCTS_H_
