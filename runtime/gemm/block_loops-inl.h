// The loops round the micro-kernel, which products and convolutions share.
//
// A block of `b` is packed into panels as wide as a tile, and stays in L2 while the rows of `a`
// pass over it in strips as high as a tile. Those are read in place where they can be. If they are
// few, the first does the packing as it multiplies. All prefetch whichever operand is needed next.
// Each worker packs for itself, so none waits for another.
#if defined(HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/gemm/copy-inl.h"
#include "runtime/gemm/partition.h"
#include "runtime/gemm/prefetcher.h"
#include "runtime/gemm/shape.h"
#include "runtime/gemm/tile-inl.h"
#include "runtime/workers.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// A block of `b`.
struct Block {
  size_t batch;
  Range depth, columns;
};

// A narrow `b`, whatever its types are.
template <typename T>
struct NarrowPanels {
  const std::byte* data = nullptr;
  NarrowLayout layout{0, 0, 0, 0, 0};
  size_t depth_per_word = 1;
  // Writes a block as whole panels. Null if the micro-kernel reads the words themselves.
  void (*widen)(const NarrowPanels&, const Block&, size_t steps, T* panels) = nullptr;

  // The first word of a block.
  const T* At(const Block& block) const {
    return reinterpret_cast<const T*>(data) + block.columns.begin * layout.steps +
           block.depth.begin / depth_per_word * PanelWidth<T>();
  }
};

template <typename T>
struct BlockedProduct {
  GemmShape shape;
  Operand<T> a, b;
  T* c;
  GemmEpilogue epilogue;
  MicroKernel<T> kernel;
  // If set, the rule's kPackingTiles for the elements of `b`.
  const TileFunction<T>* packing_tiles = nullptr;
  // If set, the lane of `a` for row i and step j lies at row_offsets[i] + depth_offsets[j].
  const size_t* row_offsets = nullptr;
  const size_t* depth_offsets = nullptr;
  // If either is set, it stands in for `b`. See PrepackedOffset.
  const T* prepacked = nullptr;
  NarrowPanels<T> narrow = {};
};

// Prepacked weights hold, for each batch and each block of the depth, all of its panels in order.
template <typename T>
size_t PrepackedOffset(const GemmShape& shape, const Block& block, size_t steps) {
  const size_t batch = shape.b.batch == 0 ? 0 : block.batch;
  return (batch * shape.k + block.depth.begin) * PackedRhsStride(shape.n, sizeof(T)) +
         block.columns.begin * steps;
}

// Packs `part`, which is some rows of a block, into its panels of `steps` rows from `first_step`
// on. The last panel may be narrower.
template <typename T>
void PackRows(const Operand<T>& b, const Block& part, size_t first_step, size_t steps, T* panels) {
  for (size_t column = part.columns.begin; column < part.columns.end; column += PanelWidth<T>()) {
    const size_t width = Min(PanelWidth<T>(), part.columns.end - column);
    const size_t stride = RoundUp(width, hn::Lanes(WideTag<T>()));
    b.Pack(part.batch, part.depth, {column, column + width}, stride, 1,
           panels + first_step * stride);
    panels += steps * stride;
  }
}

// Packs a whole block, and fills its last panel to whole vectors by zeros.
template <typename T>
void PackPanels(const Operand<T>& b, const Block& block, size_t depth_per_lane, T* panels) {
  const size_t steps = DivideUp(block.depth.size(), depth_per_lane);
  const WideTag<T> d;
  const size_t lanes = hn::Lanes(d);
  if (block.columns.size() % lanes != 0) {
    const size_t last = block.columns.size() / PanelWidth<T>() * PanelWidth<T>();
    const size_t stride = RoundUp(block.columns.size() - last, lanes);
    for (size_t step = 1; step <= steps; ++step) {
      hn::StoreU(hn::Zero(d), d, panels + last * steps + step * stride - lanes);
    }
  }
  // Going down one panel would miss the cache in every row, so rows are taken a few at a time.
  // Narrow rows are short, and a call for each few of them would cost more than it saves.
  const bool by_slabs = b.width_stride == 1 && depth_per_lane == 1;
  const size_t slab_rows = by_slabs ? 8 : block.depth.size();
  for (size_t row = block.depth.begin; row < block.depth.end; row += slab_rows) {
    const Range slab = block.depth.Block(row, slab_rows);
    b.Prefetch(block.batch, block.depth.Block(slab.end, slab_rows), block.columns, 1).Finish();
    PackRows(b, {block.batch, slab, block.columns}, row - block.depth.begin, steps, panels);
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
        streams_a_(!blocking.streams_b && product.row_offsets == nullptr &&
                   shape_.m * shape_.k * sizeof(T) > kCachedBytes),
        chunk_(reinterpret_cast<T*>(scratch)),
        panels_(reinterpret_cast<T*>(scratch + blocking.ChunkBytes(shape_.m, sizeof(T)))) {}

  void Run() {
    Block block = BlockAt(region_.batches.begin, 0, region_.columns.begin);
    while (block.batch < region_.batches.end) {
      const Block next = After(block);
      tile_.steps = StepsOf(block);
      tile_.accumulate = shape_.accumulates || block.depth.begin > 0;
      PreparePanels(block);
      if (blocking_.streams_b && next.batch < region_.batches.end) PrefetchB(block, next);
      for (size_t row = region_.rows.begin; row < region_.rows.end;) {
        const size_t left = region_.rows.end - row;
        const Range rows{row, row + (left <= kMaxChunkRows ? left : kChunkRows)};
        if (streams_a_) PrefetchA(block, rows);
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
  static constexpr bool kMayHaveOffsets = std::is_integral_v<T>;

  // The rows of one tile.
  struct Strip {
    const void* a[kTileRows];
    size_t rows;
    T* c;
  };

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
    const size_t per_lane = product_.kernel.depth_per_lane;
    return per_lane == 1 ? block.depth.size() : DivideUp(block.depth.size(), per_lane);
  }

  // Packing does not pay for a block that is used once, or a few times while it lies in L1.
  bool ReadsInPlace(const Block& block) const {
    const Operand<T>& b = product_.b;
    const size_t rows = region_.rows.size();
    const bool compact = block.depth.size() * b.depth_stride * sizeof(T) <= kLeastL1Bytes;
    return b.holds_lanes && b.width_stride == 1 &&
           block.columns.size() % hn::Lanes(WideTag<T>()) == 0 &&
           rows <= (compact ? 2 * kFewRows : kTileRows);
  }

  void PreparePanels(const Block& block) {
    const NarrowPanels<T>& narrow = product_.narrow;
    in_place_ = false;
    first_panel_ = panels_;
    panel_steps_ = tile_.steps;
    if (narrow.widen != nullptr) {
      narrow.widen(narrow, block, tile_.steps, panels_);
    } else if (narrow.data != nullptr) {
      first_panel_ = narrow.At(block);
      panel_steps_ = narrow.layout.steps;
    } else if (product_.prepacked != nullptr) {
      first_panel_ = product_.prepacked + PrepackedOffset<T>(shape_, block, tile_.steps);
    } else if (ReadsInPlace(block)) {
      in_place_ = true;
      first_panel_ =
          static_cast<const T*>(product_.b.At(block.batch, block.depth.begin, block.columns.begin));
      panel_steps_ = 1;
    } else {
      if (product_.packing_tiles != nullptr && product_.b.width_stride == 1 &&
          shape_.m <= kManyRows) {
        unpacked_columns_ = block.columns.size() / PanelWidth<T>() * PanelWidth<T>();
      }
      const Range rest{block.columns.begin + unpacked_columns_, block.columns.end};
      PackPanels(product_.b, {block.batch, block.depth, rest}, product_.kernel.depth_per_lane,
                 panels_ + unpacked_columns_ * tile_.steps);
    }
    if (product_.kernel.find_offsets == nullptr) return;
    for (size_t column = 0; column < block.columns.size(); column += PanelWidth<T>()) {
      product_.kernel.find_offsets(
          first_panel_ + column * panel_steps_,
          StrideOfPanel(Min(block.columns.size() - column, PanelWidth<T>())), tile_.steps,
          offsets_ + column);
    }
  }

  // Of one that has this many columns. Only a narrow matrix pads its last in full.
  size_t StrideOfPanel(size_t columns) const {
    if (in_place_) return product_.b.depth_stride;
    return product_.narrow.data != nullptr ? PanelWidth<T>()
                                           : RoundUp(columns, hn::Lanes(WideTag<T>()));
  }

  void AddOffsets(const Block& block, Range rows) const {
    const auto add = [&](auto d, size_t column, T* c) HWY_ATTR {
      hn::StoreU(hn::Add(hn::LoadU(d, c + column), hn::LoadU(d, offsets_ + column)), d, c + column);
    };
    const size_t lanes = hn::Lanes(WideTag<T>());
    for (size_t row = rows.begin; row < rows.end; ++row) {
      T* c = ResultAt(block, row);
      size_t column = 0;
      for (; column + lanes <= block.columns.size(); column += lanes) add(WideTag<T>(), column, c);
      for (; column < block.columns.size(); ++column) add(SingleTag<T>(), column, c);
    }
  }

  T* ResultAt(const Block& block, size_t row) const {
    return product_.c + block.batch * shape_.c.batch + row * shape_.c.row + block.columns.begin;
  }

  // The steps of the micro-kernel that it takes to multiply this many rows by a block.
  size_t StepsFor(size_t rows, const Block& block) const {
    return DivideUp(rows, kTileRows) * DivideUp(block.columns.size(), PanelWidth<T>()) *
           tile_.steps;
  }

  void PrefetchB(const Block& current, const Block& next) {
    const size_t steps = StepsFor(region_.rows.size(), current);
    if (const NarrowPanels<T>& narrow = product_.narrow; narrow.data != nullptr) {
      const size_t step_bytes = PanelWidth<T>() * sizeof(T);
      prefetcher_ = {narrow.At(next), DivideUp(next.columns.size(), PanelWidth<T>()),
                     DivideUp(next.depth.size(), narrow.depth_per_word) * step_bytes,
                     narrow.layout.steps * step_bytes, steps};
    } else if (product_.prepacked != nullptr) {
      prefetcher_ = {product_.prepacked + PrepackedOffset<T>(shape_, next, StepsOf(next)), 1,
                     StepsOf(next) * next.columns.size() * sizeof(T), 0, steps};
    } else {
      prefetcher_ = product_.b.Prefetch(next.batch, next.depth, next.columns, steps);
    }
  }

  // Fetches the chunk after `rows`.
  void PrefetchA(const Block& block, Range rows) {
    prefetcher_ =
        product_.a.Prefetch(block.batch, block.depth, region_.rows.Block(rows.end, kChunkRows),
                            StepsFor(rows.size(), block));
  }

  // Fills `strips_`, and returns how many there are.
  size_t PrepareStrips(const Block& block, Range rows) {
    const Operand<T>& a = product_.a;
    const size_t* row_offsets = product_.row_offsets;
    const T* first_row = chunk_;
    size_t stride = PaddedStride(blocking_.depth, sizeof(T));
    if (row_offsets != nullptr) {
      first_row = static_cast<const T*>(a.At(block.batch, 0, 0));
      tile_.a_offsets = product_.depth_offsets + block.depth.begin / product_.kernel.depth_per_lane;
    } else if (a.holds_lanes && a.depth_stride == 1) {
      first_row = static_cast<const T*>(a.At(block.batch, block.depth.begin, rows.begin));
      stride = a.width_stride;
    } else {
      a.Pack(block.batch, block.depth, rows, 1, stride, chunk_);
    }
    size_t count = 0;
    for (size_t row = rows.begin; row < rows.end; row += strips_[count++].rows) {
      Strip& strip = strips_[count];
      // The last two share their rows evenly, so that neither is too low to be efficient.
      const size_t left = rows.end - row;
      strip.rows = left <= kTileRows ? left : Min(DivideUp(left, 2), kTileRows);
      strip.c = ResultAt(block, row);
      for (size_t i = 0; i < kTileRows; ++i) {
        const size_t source = row + Min(i, strip.rows - 1);
        strip.a[i] = first_row + (row_offsets != nullptr ? row_offsets[source]
                                                         : (source - rows.begin) * stride);
      }
    }
    return count;
  }

  void MultiplyChunk(const Block& block, Range rows) {
    const size_t strips = PrepareStrips(block, rows);
    for (size_t strip = 0; strip < strips; ++strip) MultiplyStrip(block, strips_[strip]);
    if constexpr (kMayHaveOffsets) {
      if (product_.kernel.find_offsets != nullptr) AddOffsets(block, rows);
    }
  }

  // A tile of a shallow product takes only a hundred cycles, so little is worked out for each.
  HWY_INLINE void MultiplyStrip(const Block& block, const Strip& strip) {
    const size_t height = Max(strip.rows, kLeastTileRows) - kLeastTileRows;
    const size_t width = PanelWidth<T>(), columns = block.columns.size();
    const TileFunction<T>* tiles = product_.kernel.tiles[height];
    tile_.a = strip.a;
    tile_.rows = strip.rows;
    tile_.c_stride = shape_.c.row;
    size_t column = 0;
    for (; column < unpacked_columns_; column += width) {
      tile_.b = product_.b.At(block.batch, block.depth.begin, block.columns.begin + column);
      tile_.b_stride = product_.b.depth_stride;
      tile_.packed_b = panels_ + column * tile_.steps;
      tile_.c = strip.c + column;
      product_.packing_tiles[height](tile_, prefetcher_);
    }
    unpacked_columns_ = 0;
    tile_.b_stride = StrideOfPanel(width);
    for (; column + width <= columns; column += width) {
      tile_.b = first_panel_ + column * panel_steps_;
      tile_.c = strip.c + column;
      tiles[kTuning.tile_vectors - 1](tile_, prefetcher_);
    }
    if (column == columns) return;
    const size_t lanes = hn::Lanes(WideTag<T>()), rest = columns - column;
    const TileFunction<T> multiply = tiles[(rest - 1) / lanes];
    tile_.b = first_panel_ + column * panel_steps_;
    tile_.b_stride = StrideOfPanel(rest);
    tile_.c = strip.c + column;
    rest % lanes == 0 ? multiply(tile_, prefetcher_) : MultiplyRagged(multiply, rest, tile_.c);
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
  T offsets_[kMayHaveOffsets ? kMaxBlockColumns : 1];
  Strip strips_[DivideUp(kMaxChunkRows, kTileRows)];
  const BlockedProduct<T>& product_;
  const GemmShape& shape_;
  const Blocking blocking_;
  const Region region_;
  const bool streams_a_;
  T* const chunk_;   // Scratch for rows of `a`.
  T* const panels_;  // Scratch for a block of `b`.
  const T* first_panel_ = nullptr;
  size_t panel_steps_ = 0;  // How far apart panels lie, over their width.
  bool in_place_ = false;
  size_t unpacked_columns_ = 0;  // Left for the first strip to pack.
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
  const Blocking blocking = ChooseBlocking(kTuning, shape, sizeof(T), product.kernel.depth_per_lane,
                                           product.prepacked != nullptr);
  ForEachRegion(workers, shape.batch, {shape.m, 16}, {shape.n, kColumnUnit}, shape.k,
                [&](const Region& region, std::byte* scratch) {
                  MultiplyRegion(product, blocking, region, scratch);
                });
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_BLOCK_LOOPS_INL_H_
