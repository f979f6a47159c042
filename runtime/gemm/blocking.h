// How products are cut up to fit registers and caches. Nothing here depends on the number of
// workers, so neither does the order of any sum.
#ifndef HLO2CPP_RUNTIME_GEMM_BLOCKING_H_
#define HLO2CPP_RUNTIME_GEMM_BLOCKING_H_

#include <cstddef>

#include "runtime/arithmetic.h"
#include "runtime/gemm/shape.h"

namespace hlo2cpp::runtime {

namespace tiling {

// The size, in whole units, of the fewest equal blocks of about `limit` or less that cover `total`.
constexpr size_t EvenBlock(size_t total, size_t limit, size_t unit) {
  return RoundUp(total <= limit ? Max(total, 1) : DivideUp(total, DivideUp(total, limit)), unit);
}

// The most that EvenBlock gives for this total or any smaller one.
constexpr size_t LargestBlock(size_t total, size_t limit, size_t unit) {
  return RoundUp(Min(Max(total, 1), limit), unit);
}

struct Tuning {
  size_t tile_vectors;  // A register tile is kTileRows by this many vectors.
  size_t depth_bytes;   // Of a row of `a` in one block: KC, in the terms of BLIS.
  size_t block_bytes;   // Of a packed block of `b`, which stays in L2: KC by NC.
};

enum Family { kAvx512, kAvx2, kNeon, kSve, kFallback };
inline constexpr Tuning kTunings[] = {
    /*kAvx512=*/{4, 4096, 512 << 10},
    /*kAvx2=*/{2, 4096, 256 << 10},
    /*kNeon=*/{4, 4096, 256 << 10},
    /*kSve=*/{4, 4096, 512 << 10},
    /*kFallback=*/{2, 2048, 128 << 10},
};

inline constexpr size_t kLineBytes = 64;  // Of the cache, and of the widest vector that is used.
inline constexpr size_t kLeastL1Bytes = 32 << 10;
// Six rows can be read in place whatever their stride, since they fit in one set of an L1 cache.
inline constexpr size_t kTileRows = 6;
inline constexpr size_t kColumnUnit = 64;  // A whole number of tiles on every target.
inline constexpr size_t kDepthUnit = 8;    // A whole number of words of any narrow type.
// Rows are packed and finished in chunks. The last chunk takes in a short remainder.
inline constexpr size_t kChunkRows = 48;
inline constexpr size_t kMaxChunkRows = 71;
inline constexpr size_t kMaxBlockColumns = 1024;
inline constexpr size_t kFewRows = 64;
inline constexpr size_t kManyRows = 256;  // More than this hide the time that `b` takes to arrive.
inline constexpr size_t kCachedBytes = 256 << 10;  // A smaller operand is not worth prefetching.

// The stride of copied rows: an odd number of lines, so that rows fall into different sets.
constexpr size_t PaddedStride(size_t count, size_t lane_bytes) {
  return (DivideUp(count * lane_bytes, kLineBytes) | 1) * kLineBytes / lane_bytes;
}

// In elements, of the rows of a packed `a`, and of those that a packed `b` would have without
// panels.
constexpr size_t PackedLhsStride(size_t depth, size_t lane_bytes) {
  return PaddedStride(depth, lane_bytes);
}
constexpr size_t PackedRhsStride(size_t width, size_t lane_bytes) {
  return RoundUp(width, kLineBytes / lane_bytes);
}

// The depth of the blocks in which operands are packed ahead. So that any product can use them, it
// depends on nothing but their own depth.
constexpr size_t PackedDepth(const Tuning& tuning, size_t depth, size_t lane_bytes) {
  return EvenBlock(depth, tuning.depth_bytes / lane_bytes, kDepthUnit);
}

// A narrow matrix is whole panels of 32-bit words, each of which holds neighbours along the depth,
// and then the panels of its scales.
struct NarrowLayout {
  constexpr NarrowLayout(size_t depth, size_t width, size_t bits, size_t group, size_t scale_bytes)
      : steps(DivideUp(depth * bits, 32)),
        groups(group == 0 ? 0 : depth / group),
        scales(steps * RoundUp(width, kColumnUnit) * 4 + kLineBytes),
        bytes(scales + groups * RoundUp(width, kColumnUnit) * scale_bytes) {}

  size_t steps, groups;  // Of each column: its words, and its scales.
  size_t scales, bytes;  // Where they start, and end. Reading a word may touch the next line.
};

// GemmStrategy::kBlocked works on blocks of `b` of this size.
struct Blocking {
  size_t depth, columns;
  bool streams_b;  // Whether fetching a block takes long beside multiplying it.

  constexpr size_t ChunkBytes(size_t m, size_t lane_bytes) const {
    return Min(m, kMaxChunkRows) * PaddedStride(depth, lane_bytes) * lane_bytes;
  }
};

constexpr Blocking ChooseBlocking(const Tuning& tuning, const GemmShape& shape, size_t lane_bytes,
                                  size_t depth_per_lane, bool has_packed_depth) {
  const bool streams_b =
      shape.m <= kManyRows && shape.batch * shape.k * shape.n * lane_bytes > kCachedBytes;
  // Rows of `a` that must be transposed are worth wider blocks, since each block copies them anew.
  size_t depth_bytes = Min(tuning.depth_bytes, shape.a.depth > 1 ? 2048 : 4096);
  size_t block_bytes = tuning.block_bytes;
  if (streams_b) {
    // A block shares L2 with the next. The fewer the rows, the more the speed of memory matters,
    // and so the shallower the block: its rows are then long runs.
    depth_bytes = Min(depth_per_lane * (shape.m <= 16         ? 256
                                        : shape.m <= kFewRows ? 512
                                                              : 1024),
                      tuning.depth_bytes);
    block_bytes = shape.m <= kFewRows ? 128 << 10 : block_bytes / 2;
  }
  const size_t depth = has_packed_depth ? PackedDepth(tuning, shape.k, lane_bytes)
                                        : EvenBlock(shape.k, depth_bytes / lane_bytes, kDepthUnit);
  const size_t columns =
      Min(block_bytes / (depth * lane_bytes), kMaxBlockColumns) / kColumnUnit * kColumnUnit;
  return {depth, EvenBlock(shape.n, Max(columns, kColumnUnit), kColumnUnit), streams_b};
}

// GemmStrategy::kDotProducts multiplies all of the few vectors by a block of the many.
struct DotBlocking {
  static constexpr size_t kGroupBytes = 16;  // The part of a vector that holds one dot product.

  size_t few, many, depth;

  constexpr size_t FewBytes(size_t lane_bytes) const {
    return RoundUp(few * kGroupBytes, kLineBytes) * (depth * lane_bytes / kGroupBytes);
  }
  constexpr size_t RowsBytes(size_t lane_bytes) const {
    return kTileRows * PaddedStride(depth, lane_bytes) * lane_bytes;
  }
  constexpr size_t SumsBytes() const {
    return RoundUp(few * kGroupBytes, kLineBytes) * many + kLineBytes;
  }
};

// `block` is EvenBlock, or LargestBlock for a bound.
constexpr DotBlocking ChooseDotBlocking(const Tuning& tuning, const GemmShape& shape,
                                        size_t lane_bytes, decltype(&EvenBlock) block = EvenBlock) {
  const size_t few = Min(shape.m, shape.n);
  const size_t depth_bytes = Min(tuning.block_bytes / 2 / Max(few, 1), 16384);
  return {few, block(Max(shape.m, shape.n), 8 * kChunkRows, kChunkRows),
          block(shape.k, depth_bytes / lane_bytes, kLineBytes / lane_bytes)};
}

// GemmStrategy::kMatrixVector holds this much of the vector and of the result at a time.
struct VectorBlocking {
  size_t depth, outputs;
};

constexpr VectorBlocking ChooseVectorBlocking(const GemmShape& shape,
                                              decltype(&EvenBlock) block = EvenBlock) {
  return {block(shape.k, 4096, 16), block(shape.m * shape.n, 8192, kColumnUnit)};
}

}  // namespace tiling

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_BLOCKING_H_
