// What a product of a softmax computes, and the scratch that it needs.
#ifndef HLO2CPP_RUNTIME_ATTENTION_PLAN_H_
#define HLO2CPP_RUNTIME_ATTENTION_PLAN_H_

#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/gemm/plan.h"

namespace hlo2cpp::runtime {

struct SoftmaxDotShape {
  static constexpr size_t kManyRows = 2 * tiling::kTileRows;  // Enough to repay packing the keys.

  GemmShape values;  // The weights times the values. The strides of `a` are not used.
  GemmShape scores;  // The queries times the keys, if they are given. Those of `c` are not used.
  // Whether the prologue makes NaN of a NaN, except where it ignores the product, as a mask does.
  bool scores_keep_nan = false;
  bool values_are_finite = false;  // If so, those whose weights are 0 are not even read.
};

// Of one worker's scratch, in bytes. It does not grow with the number of queries or of keys.
struct SoftmaxDotLayout {
  static constexpr size_t kColumns = GemmPrologue::kColumns;
  // Enough to repay packing a block of keys, and few enough that a causal mask wastes little.
  static constexpr size_t kMostRows = 144;

  constexpr SoftmaxDotLayout(const SoftmaxDotShape& shape, size_t lane_bytes)
      : rows(tiling::EvenBlock(shape.values.m, kMostRows, tiling::kTileRows)),
        sums(rows * kColumns * lane_bytes),
        skipped(sums + rows * tiling::kLineBytes),
        products(skipped + RoundUp(shape.values.n * lane_bytes, tiling::kLineBytes)),
        end(products + Max(ScratchFor(shape.values.n, kColumns, lane_bytes),
                           ScratchFor(kColumns, shape.scores.k, lane_bytes))) {}

  size_t rows;  // Of the block of scores, which comes first.
  size_t sums, skipped, products, end;

 private:
  static constexpr size_t ScratchFor(size_t n, size_t k, size_t lane_bytes) {
    return GemmScratch(GemmStrategy::kBlocked, {1, kMostRows, n, k, {}, {}, {}}, lane_bytes)
        .per_worker;
  }
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_ATTENTION_PLAN_H_
