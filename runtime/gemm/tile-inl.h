// The micro-kernel: a tile of the result is summed in registers. Each step loads a row of `b` and
// multiplies it by a broadcast from each row of `a`.
#if defined(HLO2CPP_RUNTIME_GEMM_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_TILE_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_TILE_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_TILE_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/gemm/lanes-inl.h"
#include "runtime/gemm/prefetcher.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

template <typename T>
struct Tile {
  const void* const* a;     // kTileRows rows. Those past `rows` repeat an earlier one.
  const size_t* a_offsets;  // Where in a row each step reads, if the rule is indexed.
  const void* b;
  size_t b_stride;
  T* packed_b;  // Where a packing kernel leaves `b`, as a panel.
  size_t steps;
  T* c;
  size_t c_stride;
  size_t rows;
  bool accumulate;  // Whether to add to `c`, or overwrite it.
};

// A rule says what a step does. This is the plain one; the others derive from it.
template <typename T>
struct PlainRule {
  using Lane = T;
  using ElementOfA = T;
  using D = WideTag<T>;
  static constexpr size_t kDepthPerLane = 1;
  static constexpr uint32_t kFlip = 0;  // The bits of each lane of `a` that packing inverts.

  static HWY_INLINE size_t Offset(const size_t* /*a_offsets*/, size_t step) { return step; }
  static HWY_INLINE hn::Vec<D> Broadcast(const T* a) { return hn::Set(D(), *a); }
  static HWY_INLINE hn::Vec<D> Accumulate(hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> sum) {
    return AddProduct(D(), a, b, sum);
  }
};

// Vectors may be sizeless and so cannot form arrays: a row of a tile is four named vectors, of
// which the first kVectors are used.
template <typename Rule, size_t kVectors, typename V>
HWY_INLINE void AccumulateRow(const typename Rule::ElementOfA* a, V b0, V b1, V b2, V b3, V& sum0,
                              V& sum1, V& sum2, V& sum3) {
  const V factor = Rule::Broadcast(a);
  sum0 = Rule::Accumulate(factor, b0, sum0);
  if constexpr (kVectors > 1) sum1 = Rule::Accumulate(factor, b1, sum1);
  if constexpr (kVectors > 2) sum2 = Rule::Accumulate(factor, b2, sum2);
  if constexpr (kVectors > 3) sum3 = Rule::Accumulate(factor, b3, sum3);
}

template <size_t kVectors, typename T, typename V>
HWY_INLINE void StoreRow(V sum0, V sum1, V sum2, V sum3, bool accumulate, T* c) {
  const WideTag<T> d;
  const size_t lanes = hn::Lanes(d);
  if (accumulate) {
    sum0 = hn::Add(sum0, hn::LoadU(d, c));
    if constexpr (kVectors > 1) sum1 = hn::Add(sum1, hn::LoadU(d, c + lanes));
    if constexpr (kVectors > 2) sum2 = hn::Add(sum2, hn::LoadU(d, c + 2 * lanes));
    if constexpr (kVectors > 3) sum3 = hn::Add(sum3, hn::LoadU(d, c + 3 * lanes));
  }
  hn::StoreU(sum0, d, c);
  if constexpr (kVectors > 1) hn::StoreU(sum1, d, c + lanes);
  if constexpr (kVectors > 2) hn::StoreU(sum2, d, c + 2 * lanes);
  if constexpr (kVectors > 3) hn::StoreU(sum3, d, c + 3 * lanes);
}

inline constexpr size_t kLeastTileRows = 4;

// tile.rows is kRows, or less if kRows is kLeastTileRows. Given PackFrom, `b` has elements of that
// type, and is packed on the way: the stores hide behind the multiplications.
template <typename Rule, size_t kRows, size_t kVectors, typename PackFrom = void>
HWY_NOINLINE void MultiplyTile(const Tile<typename Rule::Lane>& tile, Prefetcher& prefetcher) {
  using T = typename Rule::Lane;
  using A = const typename Rule::ElementOfA*;
  constexpr bool kPacks = !std::is_void_v<PackFrom>;
  using B = const std::conditional_t<kPacks, PackFrom, T>*;
  const WideTag<T> d;
  using V = hn::Vec<decltype(d)>;
  const size_t lanes = hn::Lanes(d);
  const V zero = hn::Zero(d);
  V s00 = zero, s01 = zero, s02 = zero, s03 = zero, s10 = zero, s11 = zero, s12 = zero, s13 = zero;
  V s20 = zero, s21 = zero, s22 = zero, s23 = zero, s30 = zero, s31 = zero, s32 = zero, s33 = zero;
  V s40 = zero, s41 = zero, s42 = zero, s43 = zero, s50 = zero, s51 = zero, s52 = zero, s53 = zero;
  const A a0 = static_cast<A>(tile.a[0]), a1 = static_cast<A>(tile.a[1]);
  const A a2 = static_cast<A>(tile.a[2]), a3 = static_cast<A>(tile.a[3]);
  const A a4 = static_cast<A>(tile.a[4]), a5 = static_cast<A>(tile.a[5]);
  const size_t* a_offsets = tile.a_offsets;
  const B panel = static_cast<B>(tile.b);
  T* packed = tile.packed_b;
  const size_t b_stride = tile.b_stride;

  for (size_t step = 0; step < tile.steps;) {
    prefetcher.Burst();
    const size_t pause = Min(step + prefetcher.interval(), tile.steps);
    do {
      const B b = panel + step * b_stride;
      // Tuned for Zen, GCC would load these again for every row.
      const V b0 = InRegister(LoadWidened(d, b));
      const V b1 = kVectors > 1 ? InRegister(LoadWidened(d, b + lanes)) : zero;
      const V b2 = kVectors > 2 ? InRegister(LoadWidened(d, b + 2 * lanes)) : zero;
      const V b3 = kVectors > 3 ? InRegister(LoadWidened(d, b + 3 * lanes)) : zero;
      if (kPacks) StoreRow<kVectors>(b0, b1, b2, b3, false, packed + step * kVectors * lanes);
      const size_t at = Rule::Offset(a_offsets, step);
      AccumulateRow<Rule, kVectors>(a0 + at, b0, b1, b2, b3, s00, s01, s02, s03);
      AccumulateRow<Rule, kVectors>(a1 + at, b0, b1, b2, b3, s10, s11, s12, s13);
      AccumulateRow<Rule, kVectors>(a2 + at, b0, b1, b2, b3, s20, s21, s22, s23);
      AccumulateRow<Rule, kVectors>(a3 + at, b0, b1, b2, b3, s30, s31, s32, s33);
      if (kRows > 4) AccumulateRow<Rule, kVectors>(a4 + at, b0, b1, b2, b3, s40, s41, s42, s43);
      if (kRows > 5) AccumulateRow<Rule, kVectors>(a5 + at, b0, b1, b2, b3, s50, s51, s52, s53);
    } while (++step < pause);
  }

  const size_t rows = kRows == kLeastTileRows ? Min(tile.rows, kRows) : kRows;
  const bool accumulate = tile.accumulate;
  const size_t stride = tile.c_stride;
  T* c = tile.c;
  StoreRow<kVectors>(s00, s01, s02, s03, accumulate, c);
  if (rows > 1) StoreRow<kVectors>(s10, s11, s12, s13, accumulate, c + stride);
  if (rows > 2) StoreRow<kVectors>(s20, s21, s22, s23, accumulate, c + 2 * stride);
  if (rows > 3) StoreRow<kVectors>(s30, s31, s32, s33, accumulate, c + 3 * stride);
  if (rows > 4) StoreRow<kVectors>(s40, s41, s42, s43, accumulate, c + 4 * stride);
  if (rows > 5) StoreRow<kVectors>(s50, s51, s52, s53, accumulate, c + 5 * stride);
}

template <typename T>
using TileFunction = void (*)(const Tile<T>&, Prefetcher&);

// The kernels of one height, by their number of vectors less one.
template <typename Rule, size_t kRows>
inline constexpr TileFunction<typename Rule::Lane> kTilesOfHeight[] = {
    &MultiplyTile<Rule, kRows, 1>, &MultiplyTile<Rule, kRows, 2>,
    &MultiplyTile<Rule, kRows, Min(3, kTuning.tile_vectors)>,
    &MultiplyTile<Rule, kRows, Min(4, kTuning.tile_vectors)>};

// The widest kernels that pack, by their rows less kLeastTileRows.
template <typename Rule, typename From>
inline constexpr TileFunction<typename Rule::Lane> kPackingTiles[] = {
    &MultiplyTile<Rule, 4, kTuning.tile_vectors, From>,
    &MultiplyTile<Rule, 5, kTuning.tile_vectors, From>,
    &MultiplyTile<Rule, 6, kTuning.tile_vectors, From>};

// All others, by their rows less kLeastTileRows.
template <typename Rule>
inline constexpr const TileFunction<typename Rule::Lane>* kTiles[] = {
    kTilesOfHeight<Rule, 4>, kTilesOfHeight<Rule, 5>, kTilesOfHeight<Rule, 6>};

// What each column of a panel must be given, to undo the flips: less its product with flipped
// zeros.
template <typename Rule, typename T = typename Rule::Lane>
void FindColumnOffsets(const T* panel, size_t width, size_t steps, T* offsets) {
  const typename Rule::D d;
  const auto zeros = hn::Set(d, static_cast<T>(Rule::kFlip));
  for (size_t column = 0; column < width; column += hn::Lanes(d)) {
    const auto add = [&](size_t step, hn::Vec<typename Rule::D> sum) HWY_ATTR {
      return Rule::Accumulate(zeros, hn::LoadU(d, panel + step * width + column), sum);
    };
    auto even = hn::Zero(d), odd = even;
    for (size_t step = 0; step + 1 < steps; step += 2) {
      even = add(step, even);
      odd = add(step + 1, odd);
    }
    if (steps % 2 != 0) even = add(steps - 1, even);
    hn::StoreU(hn::Neg(hn::Add(even, odd)), d, offsets + column);
  }
}

// A rule, for the loops that are compiled once for all of them.
template <typename T>
struct MicroKernel {
  template <typename Rule>
  static MicroKernel Of() {
    MicroKernel kernel{kTiles<Rule>, Rule::kDepthPerLane};
    if constexpr (Rule::kFlip != 0) kernel.find_offsets = &FindColumnOffsets<Rule>;
    return kernel;
  }

  const TileFunction<T>* const* tiles;
  size_t depth_per_lane;
  void (*find_offsets)(const T* panel, size_t width, size_t steps, T* offsets) = nullptr;
};

template <typename T>
HWY_INLINE size_t PanelWidth() {
  return kTuning.tile_vectors * hn::Lanes(WideTag<T>());
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_TILE_INL_H_
