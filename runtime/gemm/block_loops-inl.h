// The loops round the micro-kernel, which products and convolutions share.
//
// A block of `b` is packed into panels as wide as a tile, and stays in L2 while the rows of `a`
// pass over it, a tile's worth at a time. Those are read in place where they can be. Each worker
// packs for itself, so none waits for another.
#if defined(HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
#endif

#include <cstddef>

#include "runtime/gemm/copy-inl.h"
#include "runtime/gemm/partition.h"
#include "runtime/gemm/prefetcher.h"
#include "runtime/gemm/shape.h"
#include "runtime/gemm/tile-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

template <typename T>
struct BlockedProduct {
  GemmShape shape;
  Operand<T> a, b;
  T* c;
  GemmEpilogue epilogue;
  const TileFunction<T>* const* tiles;  // A rule's kTiles,
  size_t depth_per_lane;                // and its kDepthPerLane.
  // If set, element (i, k) of `a` lies at row_offsets[i] + depth_offsets[k].
  const size_t* row_offsets = nullptr;
  const size_t* depth_offsets = nullptr;
  // If set, this stands in for `b`. See PrepackedOffset.
  const T* prepacked = nullptr;
};

// A block of `b`.
struct Block {
  size_t batch;
  Range depth, columns;
};

template <typename T>
HWY_INLINE size_t PanelWidth() {
  return kTuning.tile_vectors * hn::Lanes(WideTag<T>());
}

// Prepacked weights hold, for each batch and each block of the depth, all of its panels in order.
template <typename T>
size_t PrepackedOffset(const GemmShape& shape, const Block& block, size_t steps) {
  const size_t batch = shape.b.batch == 0 ? 0 : block.batch;
  return (batch * shape.k + block.depth.begin) * RoundUp(shape.n, kLineBytes / sizeof(T)) +
         block.columns.begin * steps;
}

// Each panel holds `steps` rows. The last may be narrower, and is filled to whole vectors by zeros.
template <typename T>
void PackPanels(const Operand<T>& b, const Block& block, size_t steps, T* panels) {
  const WideTag<T> d;
  const size_t lanes = hn::Lanes(d);
  for (size_t column = block.columns.begin; column < block.columns.end; column += PanelWidth<T>()) {
    const size_t width = Min(PanelWidth<T>(), block.columns.end - column);
    const size_t stride = RoundUp(width, lanes);
    if (width != stride) {
      for (size_t step = 1; step <= steps; ++step) {
        hn::StoreU(hn::Zero(d), d, panels + step * stride - lanes);
      }
    }
    b.pack(b.At(block.batch, block.depth.begin, column),
           {block.depth.size(), b.depth_stride, stride}, {width, b.width_stride, 1}, panels);
    panels += steps * stride;
  }
}

// One worker's part of a product.
template <typename T>
class BlockLoops {
 public:
  BlockLoops(const BlockedProduct<T>& product, const Blocking& blocking, const Region& region,
             std::byte* scratch)
      : product_(product),
        shape_(product.shape),
        blocking_(blocking),
        region_(region),
        chunk_(reinterpret_cast<T*>(scratch)),
        panels_(reinterpret_cast<T*>(scratch + blocking.ChunkBytes(shape_.m, sizeof(T)))) {}

  void Run() {
    Block block = BlockAt(region_.batches.begin, 0, region_.columns.begin);
    while (block.batch < region_.batches.end) {
      const Block next = After(block);
      tile_.steps = StepsOf(block);
      tile_.accumulate = block.depth.begin > 0;
      PreparePanels(block);
      if (blocking_.prefetch && next.batch < region_.batches.end) StartPrefetching(block, next);
      for (size_t row = region_.rows.begin; row < region_.rows.end;) {
        const size_t left = region_.rows.end - row;
        const Range rows{row, row + (left <= kMaxChunkRows ? left : kChunkRows)};
        MultiplyChunk(block, rows);
        if (block.depth.end == shape_.k) {
          product_.epilogue(block.batch, rows.begin, rows.end, block.columns.begin,
                            block.columns.end);
        }
        row = rows.end;
      }
      block = next;
    }
  }

 private:
  Block BlockAt(size_t batch, size_t depth, size_t column) const {
    return {batch, Range{0, shape_.k}.Block(depth, blocking_.depth),
            region_.columns.Block(column, blocking_.columns)};
  }

  Block After(const Block& block) const {
    if (block.depth.end < shape_.k)
      return BlockAt(block.batch, block.depth.end, block.columns.begin);
    if (block.columns.end < region_.columns.end) return BlockAt(block.batch, 0, block.columns.end);
    return BlockAt(block.batch + 1, 0, region_.columns.begin);
  }

  size_t StepsOf(const Block& block) const {
    return product_.depth_per_lane == 2 ? DivideUp(block.depth.size(), 2) : block.depth.size();
  }

  // Packing does not pay for a block that lies compactly in L1 and is used only a few times.
  bool ReadsInPlace(const Block& block) const {
    const Operand<T>& b = product_.b;
    return b.holds_lanes && b.width_stride == 1 && region_.rows.size() <= 2 * kFewRows &&
           block.depth.size() * b.depth_stride * sizeof(T) <= (32 << 10) &&
           block.columns.size() % hn::Lanes(WideTag<T>()) == 0;
  }

  void PreparePanels(const Block& block) {
    in_place_ = false;
    if (product_.prepacked != nullptr) {
      first_panel_ = product_.prepacked + PrepackedOffset<T>(shape_, block, tile_.steps);
    } else if (ReadsInPlace(block)) {
      in_place_ = true;
      first_panel_ =
          static_cast<const T*>(product_.b.At(block.batch, block.depth.begin, block.columns.begin));
    } else {
      PackPanels(product_.b, block, tile_.steps, panels_);
      first_panel_ = panels_;
    }
  }

  void StartPrefetching(const Block& current, const Block& next) {
    const size_t steps = DivideUp(region_.rows.size(), kTileRows) *
                         DivideUp(current.columns.size(), PanelWidth<T>()) * tile_.steps;
    if (product_.prepacked != nullptr) {
      prefetcher_ = {product_.prepacked + PrepackedOffset<T>(shape_, next, StepsOf(next)), 1,
                     StepsOf(next) * next.columns.size() * sizeof(T), 0, steps};
      return;
    }
    const Operand<T>& b = product_.b;
    const void* first = b.At(next.batch, next.depth.begin, next.columns.begin);
    if (b.width_stride == 1) {
      prefetcher_ = {first, next.depth.size(), next.columns.size() * b.element_bytes,
                     b.depth_stride * b.element_bytes, steps};
    } else if (b.depth_stride == 1) {
      prefetcher_ = {first, next.columns.size(), next.depth.size() * b.element_bytes,
                     b.width_stride * b.element_bytes, steps};
    }
  }

  void MultiplyChunk(const Block& block, Range rows) {
    const Operand<T>& a = product_.a;
    const size_t* row_offsets = product_.row_offsets;
    const T* first_row = chunk_;
    size_t stride = PaddedStride(blocking_.depth, sizeof(T));
    if (row_offsets != nullptr) {
      first_row = static_cast<const T*>(a.At(block.batch, 0, 0));
      tile_.a_offsets = product_.depth_offsets + block.depth.begin;
    } else if (a.holds_lanes && a.depth_stride == 1) {
      first_row = static_cast<const T*>(a.At(block.batch, block.depth.begin, rows.begin));
      stride = a.width_stride;
    } else {
      a.pack(a.At(block.batch, block.depth.begin, rows.begin),
             {block.depth.size(), a.depth_stride, 1}, {rows.size(), a.width_stride, stride},
             chunk_);
    }
    for (size_t row = rows.begin; row < rows.end; row += tile_.rows) {
      // The last two tiles share their rows evenly, so that neither is too low to be efficient.
      const size_t left = rows.end - row;
      tile_.rows = left <= kTileRows ? left : Min(DivideUp(left, 2), kTileRows);
      for (size_t i = 0; i < kTileRows; ++i) {
        const size_t source = row + Min(i, tile_.rows - 1);
        tile_.a[i] = first_row + (row_offsets != nullptr ? row_offsets[source]
                                                         : (source - rows.begin) * stride);
      }
      MultiplyPanels(block.columns.size(), product_.c + block.batch * shape_.c.batch +
                                               row * shape_.c.row + block.columns.begin);
    }
  }

  void MultiplyPanels(size_t columns, T* c) {
    const size_t lanes = hn::Lanes(WideTag<T>());
    const TileFunction<T>* tiles = product_.tiles[Max(tile_.rows, kLeastTileRows) - kLeastTileRows];
    for (size_t column = 0; column < columns; column += PanelWidth<T>()) {
      const size_t width = Min(PanelWidth<T>(), columns - column);
      const size_t vectors = DivideUp(width, lanes);
      tile_.b = first_panel_ + (in_place_ ? column : column * tile_.steps);
      tile_.b_stride = in_place_ ? product_.b.depth_stride : vectors * lanes;
      if (width == vectors * lanes) {
        tile_.c = c + column;
        tile_.c_stride = shape_.c.row;
        tiles[vectors - 1](tile_, prefetcher_);
      } else {
        MultiplyRagged(tiles[vectors - 1], width, c + column);
      }
    }
  }

  // A tile whose last vector is not full is summed aside.
  void MultiplyRagged(TileFunction<T> multiply, size_t width, T* c) {
    tile_.c = ragged_;
    tile_.c_stride = PanelWidth<T>();
    if (tile_.accumulate) {
      Copy<T>(c, {tile_.rows, shape_.c.row, tile_.c_stride}, {width, 1, 1}, ragged_);
    }
    multiply(tile_, prefetcher_);
    Copy<T>(ragged_, {tile_.rows, tile_.c_stride, shape_.c.row}, {width, 1, 1}, c);
  }

  alignas(kLineBytes) T ragged_[kTileRows * kTuning.tile_vectors * kLineBytes / sizeof(T)];
  const BlockedProduct<T>& product_;
  const GemmShape& shape_;
  const Blocking blocking_;
  const Region region_;
  T* const chunk_;   // Scratch for rows of `a`.
  T* const panels_;  // Scratch for a block of `b`.
  const T* first_panel_ = nullptr;
  bool in_place_ = false;
  Tile<T> tile_{};
  Prefetcher prefetcher_;
};

template <typename T>
HWY_NOINLINE void MultiplyRegion(const BlockedProduct<T>& product, const Blocking& blocking,
                                 const Region& region, std::byte* scratch) {
  BlockLoops<T>(product, blocking, region, scratch).Run();
}

template <typename T>
HWY_NOINLINE void MultiplyBlocked(const Workers& workers, const BlockedProduct<T>& product) {
  const GemmShape& shape = product.shape;
  const Blocking blocking = ChooseBlocking(kTuning, shape, sizeof(T));
  ForEachRegion(workers, shape.batch, {shape.m, 16}, {shape.n, kColumnUnit}, shape.k,
                [&](const Region& region, std::byte* scratch) {
                  MultiplyRegion(product, blocking, region, scratch);
                });
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
