// What a compiler decides about a matrix product. Element sizes are in bytes, and the answers hold
// on every target.
#ifndef HLO2CPP_RUNTIME_GEMM_PLAN_H_
#define HLO2CPP_RUNTIME_GEMM_PLAN_H_

#include <cstddef>

#include "runtime/gemm/blocking.h"
#include "runtime/gemm/shape.h"
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// Never kPrepacked, which may replace kBlocked where `b` outlives many products.
constexpr GemmStrategy ChooseGemmStrategy(const GemmShape& shape, size_t a_bytes, size_t b_bytes) {
  if (shape.m == 1 || shape.n == 1) return GemmStrategy::kMatrixVector;
  // Dot products end in a sum across lanes, which it takes some depth to repay. In return they need
  // no transposition, and leave few lanes idle. Only kBlocked multiplies bytes in pairs.
  const bool deep = shape.k >= 128 && a_bytes + b_bytes > 2;
  const bool few_rows = shape.m <= tiling::kFewRows && 2 * shape.m <= shape.n && deep;
  const bool idle_lanes = shape.n <= shape.m && 5 * shape.n <= 4 * tiling::RoundUp(shape.n, 16);
  const bool few_columns =
      (shape.n <= 8 && shape.k >= 4 * shape.n && shape.k >= 16) || (idle_lanes && deep);
  return (few_rows && shape.b.depth == 1) || (few_columns && shape.a.depth == 1)
             ? GemmStrategy::kDotProducts
             : GemmStrategy::kBlocked;
}

// The header that defines Gemm<strategy>, and for kPrepacked PackGemmWeights too.
constexpr const char* GemmHeader(GemmStrategy strategy) {
  constexpr const char* kHeaders[] = {"runtime/gemm/blocked-inl.h", "runtime/gemm/prepacked-inl.h",
                                      "runtime/gemm/dot_products-inl.h",
                                      "runtime/gemm/matrix_vector-inl.h"};
  return kHeaders[static_cast<size_t>(strategy)];
}

// The enumerator's name.
constexpr const char* GemmStrategyName(GemmStrategy strategy) {
  constexpr const char* kNames[] = {"kBlocked", "kPrepacked", "kDotProducts", "kMatrixVector"};
  return kNames[static_cast<size_t>(strategy)];
}

// Holds for this shape exactly: a smaller one may be blocked otherwise, and need more.
constexpr ScratchBytes GemmScratch(GemmStrategy strategy, const GemmShape& shape, size_t a_bytes,
                                   size_t b_bytes, size_t c_bytes) {
  size_t most = 0;
  for (const tiling::Tuning& tuning : tiling::kTunings) {
    size_t bytes = 0;
    if (strategy == GemmStrategy::kMatrixVector) {
      const tiling::VectorBlocking blocking = tiling::ChooseVectorBlocking(shape);
      bytes = (blocking.depth + blocking.outputs + 16) * c_bytes;  // With a last, short unit.
    } else if (strategy == GemmStrategy::kDotProducts) {
      const tiling::DotBlocking blocking = tiling::ChooseDotBlocking(tuning, shape, c_bytes);
      bytes = blocking.FewBytes(c_bytes) + blocking.RowsBytes(c_bytes) + blocking.SumsBytes();
    } else {
      // Some targets multiply bytes in pairs.
      for (size_t per_lane = 1; per_lane <= (a_bytes + b_bytes == 2 ? 2 : 1); ++per_lane) {
        const tiling::Blocking blocking = tiling::ChooseBlocking(tuning, shape, c_bytes, per_lane);
        const size_t panels = strategy == GemmStrategy::kBlocked ? blocking.PanelBytes(c_bytes) : 0;
        bytes = tiling::Max(bytes, blocking.ChunkBytes(shape.m, c_bytes) + panels);
      }
    }
    most = tiling::Max(most, bytes);
  }
  return {0, most};
}

// What PackGemmWeights writes. Packed weights are as wide as the elements of `c`.
constexpr size_t PackedWeightsBytes(const GemmShape& shape, size_t c_bytes) {
  return (shape.b.batch == 0 ? 1 : shape.batch) * shape.k *
         tiling::RoundUp(shape.n * c_bytes, tiling::kLineBytes);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_PLAN_H_
