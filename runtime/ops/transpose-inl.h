// Transposition in registers.
#if defined(HLO2CPP_RUNTIME_OPS_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_OPS_TRANSPOSE_INL_H_
#undef HLO2CPP_RUNTIME_OPS_TRANSPOSE_INL_H_
#else
#define HLO2CPP_RUNTIME_OPS_TRANSPOSE_INL_H_
#endif

#include <cstddef>
#include <type_traits>

#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// Transposes a square of vectors: row i is from(i), and column i is written at to(i).
template <class D, class From, class To>
HWY_INLINE void TransposeSquare(const From& from, const To& to) {
  const D d;
#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < hn::Lanes(d); ++i) {
    hn::TFromD<D> row[kMaxLanes<D>];
    hn::StoreU(from(i), d, row);
    for (size_t j = 0; j < hn::Lanes(d); ++j) to(j)[i] = row[j];
  }
#else
  constexpr size_t kLanes = kMaxLanes<D>;
  constexpr size_t kHalf = kLanes / 2;
  constexpr int kRounds = CountTrailingZeros(kLanes);
  hn::Vec<D> rows[kRounds + 1][kLanes];
  HWY_UNROLL(16)
  for (size_t i = 0; i < kLanes; ++i) rows[0][i] = from(i);
  HWY_UNROLL(4)
  for (int round = 0; round < kRounds; ++round) {
    const hn::Vec<D>* in = rows[round];
    hn::Vec<D>* out = rows[round + 1];
    HWY_UNROLL(8)
    for (size_t i = 0; i < kHalf; ++i) {
      if (sizeof(hn::Vec<D>) > 32) {
        out[i] = hn::ConcatEven(d, in[2 * i + 1], in[2 * i]);
        out[i + kHalf] = hn::ConcatOdd(d, in[2 * i + 1], in[2 * i]);
      } else if (round == 0 && sizeof(hn::Vec<D>) == 32) {
        // AVX2 moves single lanes cheaply only within halves, so those are sorted out first.
        out[2 * i] = hn::ConcatLowerLower(d, in[i + kHalf], in[i]);
        out[2 * i + 1] = hn::ConcatUpperUpper(d, in[i + kHalf], in[i]);
      } else {
        out[2 * i] = hn::InterleaveLower(d, in[i], in[i + kHalf]);
        out[2 * i + 1] = hn::InterleaveUpper(d, in[i], in[i + kHalf]);
      }
    }
  }
  HWY_UNROLL(16)
  for (size_t i = 0; i < kLanes; ++i) hn::StoreU(rows[kRounds][i], d, to(i));
#endif
}

// to[column * to_stride + row] = from[row * from_stride + column]
template <typename Element>
HWY_NOINLINE void CopyTransposed(const Element* HWY_RESTRICT source, size_t from_stride,
                                 size_t rows, size_t columns, Element* HWY_RESTRICT target,
                                 size_t to_stride) {
  using T =
      std::conditional_t<(sizeof(Element) >= 4), Element, hwy::UnsignedFromSize<sizeof(Element)>>;
  const T* from = reinterpret_cast<const T*>(source);
  T* to = reinterpret_cast<T*>(target);
  constexpr size_t kSide = sizeof(T) == 1 ? 64 : 32;
  using D = hn::CappedTag<T, 16>;
  const D d;
  const size_t lanes = hn::Lanes(d);
  if (rows < lanes || columns < lanes) {
    for (size_t column = 0; column < columns; ++column) {
      for (size_t row = 0; row < rows; ++row)
        to[column * to_stride + row] = from[row * from_stride + column];
    }
    return;
  }
  // Rows a power of two apart evict each other, so each block is staged and written in whole lines.
  // The last blocks and squares overlap those before.
  const size_t height = HWY_MIN(rows, kSide);
  const size_t width = HWY_MIN(columns, kSide);
  HWY_ALIGN T block[kSide * kSide];
  for (size_t band = 0; band < columns; band += kSide) {
    const size_t left = HWY_MIN(band, columns - width);
    for (size_t start = 0; start < rows; start += kSide) {
      const size_t top = HWY_MIN(start, rows - height);
      for (size_t i = 0; i < height; i += lanes) {
        const size_t row = HWY_MIN(i, height - lanes);
        for (size_t j = 0; j < width; j += lanes) {
          const size_t column = HWY_MIN(j, width - lanes);
          const T* square = from + (top + row) * from_stride + left + column;
          TransposeSquare<D>([&](size_t k)
                                 HWY_ATTR { return hn::LoadU(d, square + k * from_stride); },
                             [&](size_t k) { return block + (column + k) * kSide + row; });
        }
      }
      for (size_t column = 0; column < width; ++column) {
        for (size_t i = 0; i < height; i += lanes) {
          const size_t row = HWY_MIN(i, height - lanes);
          hn::StoreU(hn::LoadU(d, block + column * kSide + row), d,
                     to + (left + column) * to_stride + top + row);
        }
      }
    }
  }
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_OPS_TRANSPOSE_INL_H_
