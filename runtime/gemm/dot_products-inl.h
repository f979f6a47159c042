// Gemm<GemmStrategy::kDotProducts>: a few vectors against many that are contiguous along the depth,
// as in a layer with transposed weights.
//
// The many are read once, in place, and take the part of `a` in the micro-kernel. It broadcasts 16
// bytes of their depth at a time, against the few packed 16 bytes apiece. So a dot product is
// summed in a group of lanes, and any number of them fills vectors well.
#if defined(HLO2CPP_RUNTIME_GEMM_DOT_PRODUCTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_DOT_PRODUCTS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_DOT_PRODUCTS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_DOT_PRODUCTS_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/gemm/copy-inl.h"
#include "runtime/gemm/gemm-inl.h"
#include "runtime/gemm/partition.h"
#include "runtime/gemm/prefetcher.h"
#include "runtime/gemm/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

template <typename T>
struct GroupRule : PlainRule<T> {
  static constexpr size_t kGroup = kHasVectors ? DotBlocking::kGroupBytes / sizeof(T) : 1;

  static HWY_INLINE size_t Offset(const size_t* /*a_offsets*/, size_t step) {
    return step * kGroup;
  }
  static HWY_INLINE hn::Vec<WideTag<T>> Broadcast(const T* a) {
    return hn::LoadDup128(WideTag<T>(), a);
  }
};

#if HWY_TARGET != HWY_SCALAR
// Reads BF16 weights in place, at the cost of a shuffle a broadcast.
struct BF16GroupRule : GroupRule<float> {
  using ElementOfA = BF16;

  static HWY_INLINE hn::Vec<D> Broadcast(const BF16* a) {
    const hn::Repartition<uint16_t, D> d16;
    uint64_t group = 0;
    std::memcpy(&group, a, sizeof(group));
    const auto repeated = hn::BitCast(d16, hn::Set(hn::Repartition<uint64_t, D>(), group));
    return hn::BitCast(D(), hn::InterleaveLower(d16, hn::Zero(d16), repeated));
  }
};
#endif

// The kernels that read these elements in place, if there are any.
template <typename T, typename From>
const TileFunction<T>* InPlaceDotTiles(const From* /*elements*/) {
  if constexpr (std::is_same_v<From, T>) return kTilesOfHeight<GroupRule<T>, kTileRows>;
#if HWY_TARGET != HWY_SCALAR
  if constexpr (std::is_same_v<From, BF16>) return kTilesOfHeight<BF16GroupRule, kTileRows>;
#endif
  return nullptr;
}

// Replaces `count` values, whole vectors of them, by the sums of neighbouring pairs.
template <typename T>
void AddNeighbours([[maybe_unused]] T* values, [[maybe_unused]] size_t count) {
#if HWY_TARGET != HWY_SCALAR
  const WideTag<T> d;
  const size_t lanes = hn::Lanes(d);
  hn::Store(hn::Zero(d), d, values + RoundUp(count, lanes));
  for (size_t i = 0; i < count; i += 2 * lanes) {
    const auto low = hn::Load(d, values + i);
    const auto high = hn::Load(d, values + i + lanes);
    hn::Store(hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)), d,
              values + i / 2);
  }
#endif
}

template <typename T>
struct DotProducts {
  GemmShape shape;
  Operand<T> few, many;
  const TileFunction<T>* in_place_tiles;  // For the many. May be null.
  bool few_are_rows;
  T* c;
  GemmEpilogue epilogue;
  // If set, element k of the i-th of the many lies at many_offsets[i] + depth_offsets[k]. Groups
  // must then be whole and contiguous, and `in_place_tiles` indexed.
  const size_t* many_offsets = nullptr;
  const size_t* depth_offsets = nullptr;
};

// One worker's part.
template <typename T>
class DotLoops {
 public:
  DotLoops(const DotProducts<T>& product, const DotBlocking& blocking, std::byte* scratch)
      : product_(product),
        blocking_(blocking),
        streams_(product.shape.batch * Max(product.shape.m, product.shape.n) * product.shape.k *
                     sizeof(T) >
                 kCachedBytes),
        vectors_(DivideUp(blocking.few * kGroup, Lanes())),
        row_stride_(PaddedStride(blocking.depth, sizeof(T))),
        panels_(reinterpret_cast<T*>(scratch)),
        rows_(panels_ + blocking.FewBytes(sizeof(T)) / sizeof(T)),
        sums_(rows_ + blocking.RowsBytes(sizeof(T)) / sizeof(T)) {}

  void Run(size_t batch, Range many) {
    const Range whole_depth{0, product_.shape.k};
    for (size_t first = many.begin; first < many.end; first += blocking_.many) {
      const Range block = many.Block(first, blocking_.many);
      Range depth{0, 0};
      do {
        depth = whole_depth.Block(depth.end, blocking_.depth);
        if (first == many.begin || depth.size() != whole_depth.size()) PackFew(batch, depth);
        for (size_t row = block.begin; row < block.end; row += kTileRows) {
          Prefetcher prefetcher =
              streams_ ? PrefetcherAfter(batch, many, block, row, depth) : Prefetcher();
          MultiplyRows(batch, block.Block(row, kTileRows), depth, prefetcher,
                       sums_ + (row - block.begin) * vectors_ * Lanes());
        }
      } while (depth.end < whole_depth.end);
      Finish(batch, block);
    }
  }

 private:
  static constexpr size_t kGroup = GroupRule<T>::kGroup;

  static size_t Lanes() { return hn::Lanes(WideTag<T>()); }

  // The vectors of the panel that starts at vector `first`. Panels are of about equal width.
  size_t PanelVectors(size_t first) const {
    const size_t left = vectors_ - first;
    if (left <= kTuning.tile_vectors) return left;
    return left < 2 * kTuning.tile_vectors ? DivideUp(left, 2) : kTuning.tile_vectors;
  }

  // Copies up to kTileRows into `rows_`, filled to whole groups by zeros.
  void Widen(const Operand<T>& operand, size_t batch, Range rows, Range depth) {
    if (depth.size() % kGroup != 0) {
      const NarrowTag<T> d;
      for (size_t i = 0; i < rows.size(); ++i) {
        hn::Store(hn::Zero(d), d, rows_ + i * row_stride_ + depth.size() / kGroup * kGroup);
      }
    }
    operand.pack(operand.At(batch, depth.begin, rows.begin),
                 {depth.size(), operand.depth_stride, 1},
                 {rows.size(), operand.width_stride, row_stride_}, rows_);
  }

  // Points `rows_out` at contiguous rows of whole groups; spare ones repeat the last. Returns
  // whether they are in place, which they may be only if `readable`.
  bool Locate(const Operand<T>& operand, bool readable, size_t batch, Range rows, Range depth,
              const void* (&rows_out)[kTileRows]) {
    const bool in_place = readable && operand.depth_stride == 1 && depth.size() % kGroup == 0;
    if (!in_place) Widen(operand, batch, rows, depth);
    for (size_t i = 0; i < kTileRows; ++i) {
      const size_t row = Min(i, rows.size() - 1);
      rows_out[i] =
          in_place ? operand.At(batch, depth.begin, rows.begin + row) : rows_ + row * row_stride_;
    }
    return in_place;
  }

  // Lanes that are left over in the last vector repeat the last of the few.
  void PackFew(size_t batch, Range depth) {
    const NarrowTag<T> d;
    const size_t steps = DivideUp(depth.size(), kGroup);
    const size_t per_vector = Lanes() / kGroup;
    for (size_t vector = 0; vector < vectors_;) {
      const size_t width = PanelVectors(vector);
      T* panel = panels_ + vector * Lanes() * steps;
      for (size_t i = 0; i < width; ++i, ++vector) {
        const void* rows[kTileRows];
        Locate(product_.few, product_.few.holds_lanes, batch,
               Range{0, blocking_.few}.Block(vector * per_vector, per_vector), depth, rows);
        for (size_t step = 0; step < steps; ++step) {
          T* target = panel + (step * width + i) * Lanes();
          for (size_t row = 0; row < per_vector; ++row) {
            const T* source = static_cast<const T*>(rows[row]) + step * kGroup;
            hn::Store(hn::LoadU(d, source), d, target + row * kGroup);
          }
        }
      }
    }
  }

  // Fetches the rows that are multiplied after those at `row`.
  Prefetcher PrefetcherAfter(size_t batch, Range many, Range block, size_t row, Range depth) const {
    const size_t steps = DivideUp(vectors_, kTuning.tile_vectors) * (depth.size() / kGroup);
    row += kTileRows;
    if (row >= block.end) {
      const bool deeper = depth.end < product_.shape.k;
      row = deeper ? block.begin : block.end;
      depth = Range{0, product_.shape.k}.Block(deeper ? depth.end : 0, blocking_.depth);
    }
    return product_.many.Prefetch(batch, depth, many.Block(row, kTileRows), steps);
  }

  void MultiplyRows(size_t batch, Range rows, Range depth, Prefetcher& prefetcher, T* sums) {
    const void* starts[kTileRows];
    Tile<T> tile{};
    tile.a = starts;
    const TileFunction<T>* tiles = product_.in_place_tiles;
    // Rows that meet many panels are copied, so that their stride cannot drive them out of L1.
    const bool few_panels = vectors_ <= 4 * kTuning.tile_vectors;
    if (product_.many_offsets != nullptr) {
      const T* origin = static_cast<const T*>(product_.many.At(batch, 0, 0));
      for (size_t i = 0; i < kTileRows; ++i) {
        starts[i] = origin + product_.many_offsets[Min(rows.begin + i, rows.end - 1)];
      }
      tile.a_offsets = product_.depth_offsets + depth.begin;
    } else if (!Locate(product_.many, tiles != nullptr && few_panels, batch, rows, depth, starts)) {
      tiles = kTilesOfHeight<GroupRule<T>, kTileRows>;
    }
    tile.steps = DivideUp(depth.size(), kGroup);
    tile.c_stride = vectors_ * Lanes();
    tile.rows = kTileRows;
    tile.accumulate = depth.begin > 0;
    for (size_t vector = 0; vector < vectors_;) {
      const size_t width = PanelVectors(vector);
      tile.b = panels_ + vector * Lanes() * tile.steps;
      tile.b_stride = width * Lanes();
      tile.c = sums + vector * Lanes();
      tiles[width - 1](tile, prefetcher);
      vector += width;
    }
  }

  void AddEarlierResults(const T* c, Range block, size_t stride) {
    const SingleTag<T> d;
    const size_t row = product_.shape.c.row;
    for (size_t i = block.begin; i < block.end; ++i) {
      for (size_t j = 0; j < blocking_.few; ++j) {
        T& sum = sums_[(i - block.begin) * stride + j];
        const T earlier = c[product_.few_are_rows ? j * row + i : i * row + j];
        sum = hn::GetLane(hn::Add(hn::Set(d, sum), hn::Set(d, earlier)));
      }
    }
  }

  void Finish(size_t batch, Range block) {
    size_t stride = vectors_ * Lanes();
    for (size_t group = kGroup; group > 1; group /= 2, stride /= 2) {
      AddNeighbours(sums_, block.size() * stride);
    }
    const GemmShape& shape = product_.shape;
    T* c = product_.c + batch * shape.c.batch;
    if (shape.accumulates) AddEarlierResults(c, block, stride);
    if (product_.few_are_rows) {
      Copy<T>(sums_, {blocking_.few, 1, shape.c.row}, {block.size(), stride, 1}, c + block.begin);
      product_.epilogue(batch, 0, shape.m, block.begin, block.end);
    } else {
      Copy<T>(sums_, {block.size(), stride, shape.c.row}, {blocking_.few, 1, 1},
              c + block.begin * shape.c.row);
      product_.epilogue(batch, block.begin, block.end, 0, shape.n);
    }
  }

  const DotProducts<T>& product_;
  const DotBlocking blocking_;
  const bool streams_;    // Whether the many are worth prefetching.
  const size_t vectors_;  // That hold one group of each of the few.
  const size_t row_stride_;
  T* const panels_;  // The few, packed.
  T* const rows_;    // Rows that could not be read in place.
  T* const sums_;    // For each of a block of the many, `vectors_` of partial sums.
};

template <typename T>
HWY_NOINLINE void MultiplyDotRegion(const DotProducts<T>& product, const DotBlocking& blocking,
                                    const Region& region, std::byte* scratch) {
  DotLoops<T> loops(product, blocking, scratch);
  for (size_t batch = region.batches.begin; batch < region.batches.end; ++batch) {
    loops.Run(batch, region.columns);
  }
}

template <typename T>
HWY_NOINLINE void MultiplyDots(const Workers& workers, const DotProducts<T>& product) {
  const GemmShape& shape = product.shape;
  const DotBlocking blocking = ChooseDotBlocking(kTuning, shape, sizeof(T));
  ForEachRegion(workers, shape.batch, {blocking.few, blocking.few},
                {Max(shape.m, shape.n), kChunkRows}, shape.k,
                [&](const Region& region, std::byte* scratch) {
                  MultiplyDotRegion(product, blocking, region, scratch);
                });
}

template <>
struct Strategy<GemmStrategy::kDotProducts> {
  template <typename TA, typename TB, typename TC>
  static void Run(const Workers& workers, const GemmShape& shape, const TA* a, const TB* b, TC* c,
                  GemmEpilogue epilogue) {
    const auto rows = Operand<TC>::Of(a, shape.a.batch, shape.a.depth, shape.a.row);
    const auto columns = Operand<TC>::Of(b, shape.b.batch, shape.b.depth, shape.b.column);
    const bool few_are_rows = shape.m <= shape.n;
    MultiplyDots<TC>(workers, {shape, few_are_rows ? rows : columns, few_are_rows ? columns : rows,
                               few_are_rows ? InPlaceDotTiles<TC>(b) : InPlaceDotTiles<TC>(a),
                               few_are_rows, c, epilogue});
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_DOT_PRODUCTS_INL_H_
