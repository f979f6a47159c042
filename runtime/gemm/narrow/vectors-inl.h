// Gemm<GemmStrategy::kNarrowVectors>. The matrix is widened in registers, and a group's scale
// multiplies its sum.
#if defined(HLO2CPP_RUNTIME_GEMM_NARROW_VECTORS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_NARROW_VECTORS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_NARROW_VECTORS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_NARROW_VECTORS_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/gemm/gemm-inl.h"
#include "runtime/gemm/narrow/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// Row is one of the classes of rows-inl.h.
template <typename Row, typename Weights, typename T>
class NarrowVectorLoops {
 public:
  template <typename A>
  NarrowVectorLoops(const GemmShape& shape, A a, Weights b, std::byte* scratch)
      : shape_(shape),
        row_(shape, a, scratch),
        matrix_{b.data, Matrix::LayoutOf(shape.k, shape.n)},
        block_depth_(ChooseVectorBlocking(shape).depth),
        sums_(reinterpret_cast<T*>(scratch) + block_depth_) {}

  // `c` is where the first of these columns goes.
  HWY_NOINLINE void Run(size_t batch, size_t row, Range columns, T* c) {
    const size_t width = kVectors * hn::Lanes(D());
    std::memset(sums_, 0, RoundUp(columns.size(), width) * sizeof(T));
    if (shape_.accumulates) std::memcpy(sums_, c, columns.size() * sizeof(T));
    for (size_t first = 0; first < shape_.k; first += block_depth_) {
      const Range depth = Range{0, shape_.k}.Block(first, block_depth_);
      const Lane* lanes = row_.Load(batch, row, depth);
      for (size_t i = 0; i < columns.size(); i += width)
        AddProducts(lanes, columns.begin + i, depth, sums_ + i);
    }
    std::memcpy(c, sums_, columns.size() * sizeof(T));
  }

 private:
  using Matrix = NarrowMatrix<Weights>;
  using Lane = typename Row::Lane;
  using D = WideTag<Lane>;
  using V = hn::Vec<D>;

  // Enough sums to hide the latency of an addition, in at most kColumnUnit columns.
  static constexpr size_t kVectors = HWY_MAX_BYTES >= 64 ? 4 : 8;

  // Where a vector's part of a step or of a group lies, after that of the first vector.
  static HWY_INLINE size_t OffsetOf(size_t vector, size_t rows_of_panel) {
    return vector / kTuning.tile_vectors * rows_of_panel * PanelWidth<T>() +
           vector % kTuning.tile_vectors * hn::Lanes(D());
  }

  HWY_INLINE void AddProducts(const Lane* lanes, size_t column, Range depth, T* sums) const {
    const D d;
    const NarrowLayout layout = matrix_.layout;
    const std::byte* words = matrix_.WordsAt(column, depth.begin / Matrix::kPerWord);
    // Panels are too short for the processor to learn that they are streams. So each is fetched a
    // little ahead, and near its end, so is the one that will take its place.
    constexpr size_t kAheadBytes = 16 * kLineBytes;
    const size_t width = kVectors * hn::Lanes(d),
                 panel_bytes = layout.steps * PanelWidth<T>() * sizeof(T);
    const auto panel_end = reinterpret_cast<uintptr_t>(matrix_.WordsAt(column, layout.steps));
    const size_t to_next = (kVectors / kTuning.tile_vectors - 1) * panel_bytes;
    [[maybe_unused]] auto next_scales =
        reinterpret_cast<uintptr_t>(matrix_.ScalesAt(column + width, 0));
    for (size_t k = depth.begin; k < depth.end;) {
      const size_t group = Weights::kGroup == 0 ? 0 : k / Max(Weights::kGroup, 1);
      const size_t end =
          Weights::kGroup == 0 ? depth.end : Min((group + 1) * Weights::kGroup, depth.end);
      V s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
      const auto for_each_sum = [&](const auto& body) HLO2CPP_INLINE_LAMBDA {
        body(0, s0), body(1, s1), body(2, s2), body(3, s3);
        if constexpr (kVectors > 4) body(4, s4), body(5, s5), body(6, s6), body(7, s7);
      };
      for (; k < end; k += Matrix::kPerWord) {
        uintptr_t ahead = reinterpret_cast<uintptr_t>(words) + kAheadBytes;
        ahead += ahead < panel_end ? 0 : to_next;
        HWY_UNROLL(4)
        for (size_t i = 0; i < kVectors; i += DivideUp(kLineBytes, HWY_MAX_BYTES))
          Prefetcher::Fetch(ahead + OffsetOf(i, layout.steps) * sizeof(T));
        HWY_UNROLL(4)
        for (size_t round = 0; round < Row::kRounds; ++round) {
          const V first = hn::Set(d, lanes[round]);
          const V last = hn::Set(d, lanes[round + Row::kLanesPerWord - Row::kRounds]);
          for_each_sum([&](size_t i, V& sum) HLO2CPP_INLINE_LAMBDA {
            sum = InRegister(
                Row::Add(words + OffsetOf(i, layout.steps) * sizeof(T), round, first, last, sum));
          });
        }
        lanes += Row::kLanesPerWord;
        words += PanelWidth<T>() * sizeof(T);
      }
      if constexpr (Weights::kGroup > 0) {
        const size_t bytes = width * sizeof(typename Matrix::Scale);
        for (size_t i = 0; i < bytes; i += kLineBytes) Prefetcher::Fetch(next_scales + i);
        next_scales += bytes;
      }
      for_each_sum([&](size_t i, V& sum) HLO2CPP_INLINE_LAMBDA {
        const WideTag<T> result;
        auto scale = hn::Set(result, 1);
        if constexpr (Weights::kGroup > 0)
          scale = LoadWidened(result, matrix_.ScalesAt(column, group) + OffsetOf(i, layout.groups));
        T* to = sums + i * hn::Lanes(d);
        hn::Store(AddProduct(result, row_.Total(sum, group), scale, hn::Load(result, to)), result,
                  to);
      });
    }
  }

  const GemmShape& shape_;
  Row row_;
  const Matrix matrix_;
  const size_t block_depth_;
  T* const sums_;  // Scratch for a block of the result, after that for the row.
};

template <>
struct Strategy<GemmStrategy::kNarrowVectors> {
  template <typename A, typename Weights, typename TC>
  static HWY_NOINLINE void Run(const Workers& workers, const GemmShape& shape, A a, Weights b,
                               TC* c, GemmEpilogue epilogue) {
    using Row =
        std::conditional_t<std::is_pointer_v<A>, WideRow<Weights, TC>, QuantizedRow<Weights>>;
    const size_t block = ChooseVectorBlocking(shape).outputs;
    const auto run = [&](const Region& region, std::byte* scratch) {
      NarrowVectorLoops<Row, Weights, TC> loops(shape, a, b, scratch);
      for (size_t batch = region.batches.begin; batch < region.batches.end; ++batch) {
        for (size_t first = region.columns.begin; first < region.columns.end; first += block) {
          const Range columns = region.columns.Block(first, block);
          for (size_t row = 0; row < shape.m; ++row)
            loops.Run(batch, row, columns, c + batch * shape.c.batch + row * shape.c.row + first);
          epilogue(batch, 0, shape.m, columns.begin, columns.end);
        }
      }
    };
    ForEachRegion(workers, shape.batch, {shape.m, shape.m}, {shape.n, kColumnUnit}, shape.k, run);
  }
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_VECTORS_INL_H_
