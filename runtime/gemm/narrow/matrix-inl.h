// Reads a narrow matrix, whose layout NarrowLayout gives.
//
// An element is widened by one instruction: a load that starts at its byte has it at the bottom of
// each lane, and a shift takes it to the top with nothing below. The upper nibbles lie three bytes
// after the lower ones, so the same load has those at the top already, and they need only a mask.
#if defined(HLO2CPP_RUNTIME_GEMM_NARROW_MATRIX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_NARROW_MATRIX_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_NARROW_MATRIX_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_NARROW_MATRIX_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/gemm/block_loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

using WordTag = WideTag<int32_t>;
using Words = hn::Vec<WordTag>;

inline constexpr size_t kUpperNibbles = 3;

template <typename D>
HWY_INLINE hn::Vec<D> LoadWords(D d, const std::byte* from) {
  if constexpr (kHasVectors) {
    return hn::BitCast(
        d, hn::LoadU(hn::Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
  } else {
    int32_t word = 0;
    std::memcpy(&word, from, sizeof(word));
    return hn::Set(d, word);
  }
}
HWY_INLINE Words LoadWords(const std::byte* from) { return LoadWords(WordTag(), from); }

// `Weights` is a NarrowWeights.
template <typename Weights>
struct NarrowMatrix {
  using Element = typename Weights::Element;
  using Scale = std::conditional_t<Weights::kGroup == 0, float, typename Weights::Scale>;
  static constexpr int kBits = std::is_same_v<Element, S4> ? 4 : 8 * sizeof(Element);
  static constexpr size_t kPerWord = 32 / kBits;
  static_assert(Weights::kGroup % kDepthUnit == 0);

  static constexpr NarrowLayout LayoutOf(size_t depth, size_t width) {
    return {depth, width, kBits, Weights::kGroup, sizeof(Scale)};
  }

  // A load brings kPerLoad elements of each word within reach. These are the words' first elements,
  // or the next ones if it starts kLoadBytes later, and for nibbles those four further on.
  static constexpr size_t kPerLoad = kBits == 4 ? 2 : 1, kLoads = kPerWord / kPerLoad;
  static constexpr size_t kLoadBytes = sizeof(Element);

  // The bits of one of those, at the top of each lane.
  static HWY_INLINE Words AtTop(Words loaded, size_t part) {
    return part == 0 ? hn::ShiftLeft<32 - kBits>(loaded)
                     : hn::And(loaded, hn::Set(WordTag(), ~0x0FFFFFFF));
  }

  // Its value.
  template <typename D>
  static HWY_INLINE hn::Vec<D> Value(D d, Words loaded, size_t part) {
    if constexpr (std::is_same_v<Element, BF16>) {
      return hn::BitCast(d, AtTop(loaded, part));
    } else if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
      return hn::ConvertTo(d, Value(WordTag(), loaded, part));
    } else if constexpr (std::is_same_v<Element, uint8_t>) {
      return hn::And(loaded, hn::Set(d, 0xFF));
    } else {
      return hn::ShiftRight<32 - kBits>(part == 0 ? AtTop(loaded, part) : loaded);
    }
  }

  // That of element `index` of each of the words that start here.
  template <typename D>
  static HWY_INLINE hn::Vec<D> ValueAt(D d, const std::byte* words, size_t index) {
    return Value(d, LoadWords(words + index % kLoads * kLoadBytes), index / kLoads);
  }

  // Where the panel that starts at `column` has the words of a step, and the scales of a group.
  const std::byte* WordsAt(size_t column, size_t step) const {
    return data + (column * layout.steps + step * PanelWidth<int32_t>()) * sizeof(int32_t);
  }
  const Scale* ScalesAt(size_t column, size_t group) const {
    return reinterpret_cast<const Scale*>(data + layout.scales) + column * layout.groups +
           group * PanelWidth<int32_t>();
  }

  const std::byte* data;
  NarrowLayout layout;
};

// Writes a block as the panels that Rule reads.
template <typename Weights, typename Rule, typename T = typename Rule::Lane>
void WidenBlock(const NarrowPanels<T>& b, const Block& block, size_t steps, T* panels) {
  using Matrix = NarrowMatrix<Weights>;
  constexpr size_t kPerLane = Rule::kDepthPerLane, kLanesPerWord = Matrix::kPerWord / kPerLane;
  const Matrix matrix{b.data, b.layout};
  const WideTag<T> d;
  const size_t width = PanelWidth<T>();
  const auto widen = [&](const std::byte* words, size_t lane) HLO2CPP_INLINE_LAMBDA {
    if constexpr (kPerLane == 1) {
      return Matrix::ValueAt(d, words, lane);
    } else {
      constexpr int kPartBits = 32 / kPerLane;
      auto joined = hn::Zero(d);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kPerLane; ++i) {
        const auto part = hn::And(Matrix::ValueAt(d, words, lane * kPerLane + i),
                                  hn::Set(d, (1 << kPartBits) - 1));
        joined = hn::Or(joined, hn::ShiftLeftSame(part, static_cast<int>(i) * kPartBits));
      }
      return joined;
    }
  };
  for (size_t column = block.columns.begin; column < block.columns.end; column += width) {
    for (size_t step = 0; step < steps; step += kLanesPerWord) {
      const size_t depth = block.depth.begin + step * kPerLane;
      const std::byte* words = matrix.WordsAt(column, depth / Matrix::kPerWord);
      for (size_t i = 0; i < width; i += hn::Lanes(d)) {
        auto scale = hn::Zero(d);
        if constexpr (Weights::kGroup > 0)
          scale = LoadWidened(d, matrix.ScalesAt(column, depth / Weights::kGroup) + i);
        HWY_UNROLL(8)
        for (size_t lane = 0; lane < kLanesPerWord; ++lane) {
          if (Weights::kGroup == 0 && step + lane == steps) break;
          auto value = widen(words + i * sizeof(T), lane);
          if constexpr (Weights::kGroup > 0) value = hn::Mul(value, scale);
          hn::Store(value, d, panels + (step + lane) * width + i);
        }
      }
    }
    panels += steps * width;
  }
}

template <typename Rule, typename Weights>
NarrowPanels<typename Rule::Lane> PanelsFor(Weights b, size_t depth, size_t width) {
  using Matrix = NarrowMatrix<Weights>;
  NarrowPanels<typename Rule::Lane> panels{b.data, Matrix::LayoutOf(depth, width),
                                           Matrix::kPerWord};
  if constexpr (Matrix::kPerWord != Rule::kDepthPerLane) panels.widen = &WidenBlock<Weights, Rule>;
  return panels;
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_MATRIX_INL_H_
