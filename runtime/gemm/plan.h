// What a compiler decides about a matrix product. Element sizes are in bytes, and the answers hold
// on every target.
#ifndef HLO2CPP_RUNTIME_GEMM_PLAN_H_
#define HLO2CPP_RUNTIME_GEMM_PLAN_H_

#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/gemm/blocking.h"
#include "runtime/gemm/shape.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

constexpr GemmStrategy ChooseGemmStrategy(const GemmShape& shape, size_t a_bytes, size_t b_bytes) {
  if (shape.m == 1 || shape.n == 1) return GemmStrategy::kMatrixVector;
  // Dot products end in a sum across lanes, which it takes some depth to repay. In return they need
  // no transposition, and leave few lanes idle. Only kBlocked multiplies several bytes a lane.
  const bool has_bytes = a_bytes + b_bytes == 2;
  const bool deep = shape.k >= 128 && !has_bytes;
  const bool few_rows = shape.m <= tiling::kFewRows && 2 * shape.m <= shape.n &&
                        (deep || (shape.k >= 16 * shape.m && !has_bytes));
  const bool idle_lanes = shape.n <= shape.m && 5 * shape.n <= 4 * RoundUp(shape.n, 16);
  const bool few_columns =
      (shape.n <= 8 && shape.k >= 4 * shape.n && shape.k >= 16) || (idle_lanes && deep);
  return (few_rows && shape.b.depth == 1) || (few_columns && shape.a.depth == 1)
             ? GemmStrategy::kDotProducts
             : GemmStrategy::kBlocked;
}

// Widening a block of a narrow `b` costs about as much as multiplying it by three vectors.
constexpr GemmStrategy ChooseNarrowStrategy(const GemmShape& shape) {
  return shape.m <= 3 ? GemmStrategy::kNarrowVectors : GemmStrategy::kBlocked;
}

// Enough for this shape, and for any that is no larger in m, n and k. It is always under 1 MiB.
// A narrow `b` does not count as packed, since its blocks may have to be widened.
constexpr ScratchBytes GemmScratch(GemmStrategy strategy, const GemmShape& shape, size_t c_bytes,
                                   bool b_is_packed = false) {
  using tiling::LargestBlock;
  if (strategy == GemmStrategy::kMatrixVector || strategy == GemmStrategy::kNarrowVectors) {
    const tiling::VectorBlocking blocking = tiling::ChooseVectorBlocking(shape, LargestBlock);
    return {0, (blocking.depth + blocking.outputs + 16) * c_bytes};  // With a last, short unit.
  }
  size_t most = 0;
  for (const tiling::Tuning& tuning : tiling::kTunings) {
    if (strategy == GemmStrategy::kBlocked) {
      const size_t depth = LargestBlock(shape.k, tuning.depth_bytes / c_bytes, tiling::kDepthUnit);
      const size_t unit_bytes = depth * tiling::kColumnUnit * c_bytes;
      const size_t panel_bytes = Min(unit_bytes * DivideUp(shape.n, tiling::kColumnUnit),
                                     Max(tuning.block_bytes, unit_bytes));
      most = Max(most, tiling::Blocking{depth, 0, false}.ChunkBytes(shape.m, c_bytes) +
                           (b_is_packed ? 0 : panel_bytes));
      continue;
    }
    // The fewer the vectors, the deeper their blocks.
    for (GemmShape fewer = {1, Min(shape.m, shape.n), Max(shape.m, shape.n), shape.k, {}, {}, {}};
         fewer.m > 0; --fewer.m) {
      const tiling::DotBlocking blocking =
          tiling::ChooseDotBlocking(tuning, fewer, c_bytes, LargestBlock);
      most = Max(most,
                 blocking.FewBytes(c_bytes) + blocking.RowsBytes(c_bytes) + blocking.SumsBytes());
    }
  }
  return {0, most};
}

using tiling::PackedLhsStride;
using tiling::PackedRhsStride;

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_PLAN_H_
