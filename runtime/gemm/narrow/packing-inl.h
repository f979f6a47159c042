// Packs a narrow matrix. The packed form belongs to one target.
#if defined(HLO2CPP_RUNTIME_GEMM_NARROW_PACKING_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_NARROW_PACKING_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_NARROW_PACKING_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_NARROW_PACKING_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/arithmetic.h"
#include "runtime/gemm/narrow/matrix-inl.h"
#include "runtime/gemm/narrow/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

HWY_INLINE void OrWords(Words bits, std::byte* to) {
  alignas(kLineBytes) int32_t words[kMaxLanes<WordTag>];
  hn::Store(hn::Or(bits, LoadWords(to)), WordTag(), words);
  std::memcpy(to, words, hn::Lanes(WordTag()) * sizeof(int32_t));
}

// One panel, which starts as zeros. Of each eight bytes along the depth, the first four become
// lower nibbles and the others upper ones.
inline void PackNibbles(const int8_t* from, Axis depth, Axis width, std::byte* panel) {
  constexpr size_t kRows = 16;
  const WordTag d;
  const size_t stride = PanelWidth<int32_t>();
  alignas(kLineBytes) int32_t quads[kRows * kColumnUnit] = {};
  for (size_t first = 0; first < depth.count; first += 4 * kRows) {
    const size_t count = Min(4 * kRows, depth.count - first);
    CopyWords<int8_t, 4>(from + first * depth.from_stride, {count, depth.from_stride, stride},
                         width, quads);
    for (size_t row = 0; row < DivideUp(count, 4); ++row) {
      for (size_t i = 0; i < stride; i += hn::Lanes(d)) {
        const Words low = hn::And(hn::Load(d, quads + row * stride + i), hn::Set(d, 0x0F0F0F0F));
        std::byte* to = panel + ((first / 8 + row / 2) * stride + i) * sizeof(int32_t);
        row % 2 == 0 ? OrWords(low, to) : OrWords(hn::ShiftLeft<4>(low), to + kUpperNibbles);
      }
    }
  }
}

}  // namespace gemm

// `Weights` is a NarrowWeights, and `packed` has the bytes of its NarrowLayout, aligned to 64. The
// shape's batch is 1. Nibbles come from the low bits of bytes of any type. `scales` is [groups,
// width].
template <typename Weights, typename From>
void PackNarrow(const Workers& /*workers*/, const PackingShape& shape, const From* b,
                const typename Weights::Scale* scales, uint8_t* packed,
                std::byte* /*shared_scratch*/) {
  using Matrix = gemm::NarrowMatrix<Weights>;
  auto* const bytes = reinterpret_cast<std::byte*>(packed);
  const Matrix matrix{bytes, Matrix::LayoutOf(shape.depth, shape.width)};
  const auto writable = [&](const void* part) {
    return bytes + (static_cast<const std::byte*>(part) - bytes);
  };
  const size_t stride = gemm::PanelWidth<int32_t>();
  std::memset(packed, 0, matrix.layout.bytes);
  for (size_t column = 0; column < shape.width; column += stride) {
    const From* from = b + column * shape.strides.width;
    const gemm::Axis depth{shape.depth, shape.strides.depth, stride};
    const gemm::Axis width{Min(stride, shape.width - column), shape.strides.width, 1};
    std::byte* panel = writable(matrix.WordsAt(column, 0));
    if constexpr (Matrix::kBits == 4) {
      gemm::PackNibbles(reinterpret_cast<const int8_t*>(from), depth, width, panel);
    } else {
      gemm::CopyWords<From, Matrix::kPerWord>(from, depth, width,
                                              reinterpret_cast<int32_t*>(panel));
    }
    if constexpr (Weights::kGroup > 0) {
      for (size_t group = 0; group < matrix.layout.groups; ++group) {
        std::memcpy(writable(matrix.ScalesAt(column, group)), scales + group * shape.width + column,
                    width.count * sizeof(*scales));
      }
    }
  }
}

// Without scales.
template <typename Weights, typename From>
void PackNarrow(const Workers& workers, const PackingShape& shape, const From* b, uint8_t* packed,
                std::byte* shared_scratch) {
  PackNarrow<Weights>(workers, shape, b, nullptr, packed, shared_scratch);
}

// `a` is dense, with a depth that is a multiple of 8, and `scales` is [groups, rows]. Of each four
// neighbours, the first and third make one lane, and the others the next, as a word's bytes do.
inline void PackQuantizedRows(const Workers& /*workers*/, size_t rows, size_t depth, size_t groups,
                              const int8_t* a, const float* scales, uint8_t* packed,
                              std::byte* /*shared_scratch*/) {
  const auto split = [&](auto d, size_t i) HWY_ATTR {
    const auto quads = gemm::LoadWords(d, reinterpret_cast<const std::byte*>(a + i));
    const auto pair = [&](auto v) HWY_ATTR {  // Of the top bytes of each half.
      const auto low = hn::And(hn::ShiftRight<24>(hn::ShiftLeft<16>(v)), hn::Set(d, 0xFFFF));
      return hn::Or(low, hn::ShiftLeft<16>(hn::ShiftRight<24>(v)));
    };
    hn::StoreInterleaved2(pair(hn::ShiftLeft<8>(quads)), pair(quads), d,
                          reinterpret_cast<int32_t*>(packed) + i / 2);
  };
  const size_t step = 4 * hn::Lanes(gemm::WordTag());
  size_t i = 0;
  for (; i + step <= rows * depth; i += step) split(gemm::WordTag(), i);
  for (; i < rows * depth; i += 4) split(gemm::SingleTag<int32_t>(), i);
  std::memcpy(packed + QuantizedRows::ScalesAt(rows, depth), scales, groups * rows * sizeof(float));
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_PACKING_INL_H_
