// Gathers narrow elements that are neighbours along the depth into words, one to a 32-bit lane.
#if defined(HLO2CPP_RUNTIME_GEMM_NARROW_WORDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_NARROW_WORDS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_NARROW_WORDS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_NARROW_WORDS_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/gemm/copy-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// For a source that is contiguous along the depth.
template <size_t kPerWord, uint32_t kFlip>
struct ContiguousWordReader {
  static constexpr size_t kStep = kPerWord;

  template <typename D, typename From>
  HWY_INLINE hn::Vec<D> operator()(D d, const From* from) const {
    const hn::RebindToUnsigned<D> du;
    if constexpr (sizeof(From) * kPerWord == 4) {
      const auto words = hn::BitCast(du, hn::LoadU(hn::Repartition<From, D>(), from));
      return hn::BitCast(d, hn::Xor(words, hn::Set(du, kFlip)));
    } else {
      const hn::Repartition<int16_t, D> d16;
      return hn::BitCast(d, hn::PromoteTo(d16, hn::LoadU(hn::Rebind<From, decltype(d16)>(), from)));
    }
  }
};

// For any source. What a last word lacks is zero.
template <size_t kPerWord, uint32_t kFlip>
struct StridedWordReader {
  static constexpr size_t kStep = 1;
  static constexpr int kBits = 32 / kPerWord;

  template <typename D, typename From>
  HWY_INLINE hn::Vec<D> operator()(D d, const From* from) const {
    const hn::RebindToSigned<D> di;
    auto words = hn::Set(di, static_cast<int32_t>(kFlip));
    HWY_UNROLL(4)
    for (size_t i = 0; i < kPerWord; ++i) {
      if (i == count) break;
      const auto part = hn::And(LoadWidened(di, from + i * stride), hn::Set(di, (1 << kBits) - 1));
      words = hn::Xor(words, hn::ShiftLeftSame(part, static_cast<int>(i) * kBits));
    }
    return hn::BitCast(d, words);
  }

  size_t stride, count;
};

// An Operand's packer. `depth` counts elements, but its target stride is that of words. Bytes that
// go two to a word are extended to 16 bits. Each word is then xored with kFlip.
template <typename From, size_t kPerWord, typename T, uint32_t kFlip = 0>
void CopyWords(const void* from, Axis depth, Axis width, T* to) {
  using Bits = std::conditional_t<std::is_same_v<From, BF16>, uint16_t, From>;
  using Strided = StridedWordReader<kPerWord, kFlip>;
  const Bits* elements = static_cast<const Bits*>(from);
  Axis words{depth.count / kPerWord, depth.from_stride * kPerWord, depth.to_stride};
  if (kHasVectors && words.count > 0 && depth.from_stride == 1) {
    if constexpr (kHasVectors)
      CopyWith(ContiguousWordReader<kPerWord, kFlip>(), elements, words, width, to);
  } else if (words.count > 0) {
    CopyWith(Strided{depth.from_stride, kPerWord}, elements, words, width, to);
  }
  if (const size_t rest = depth.count % kPerWord; rest != 0) {
    CopyWith(Strided{depth.from_stride, rest}, elements + words.count * words.from_stride,
             {1, words.from_stride, words.to_stride}, width, to + words.count * words.to_stride);
  }
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_WORDS_INL_H_
