// The ways in which one row of activations meets the words of a narrow matrix. A word takes kRounds
// rounds, each of which multiplies it by one or two of the row's lanes.
#if defined(HLO2CPP_RUNTIME_GEMM_NARROW_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_NARROW_ROWS_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_NARROW_ROWS_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_NARROW_ROWS_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "runtime/gemm/narrow/matrix-inl.h"
#include "runtime/gemm/narrow/rules-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// An element to a lane, in the type of the result.
template <typename Weights, typename T>
class WideRow {
  using Matrix = NarrowMatrix<Weights>;

 public:
  using Lane = T;
  using D = WideTag<T>;
  using V = hn::Vec<D>;
  static constexpr size_t kRounds = Matrix::kLoads, kLanesPerWord = Matrix::kPerWord;

  template <typename From>
  WideRow(const GemmShape& shape, const From* a, std::byte* scratch)
      : a_(Operand<T>::Of(a, shape.a.batch, shape.a.depth, shape.a.row)),
        lanes_(reinterpret_cast<T*>(scratch)) {}

  // Returns the lanes of a block of a row.
  const T* Load(size_t batch, size_t row, Range depth) {
    const D d;
    const size_t padded = RoundUp(depth.size(), kLineBytes / sizeof(T));
    a_.Pack(batch, depth, {row, row + 1}, 1, 0, lanes_);
    std::memset(lanes_ + depth.size(), 0, (padded - depth.size()) * sizeof(T));
    if constexpr (kStaysAtTop) {
      factor_ = T{1} / (1 << (32 - Matrix::kBits));
      // A block's sum is at most 2^43 times its largest element, and must not overflow.
      auto is_huge = hn::FirstN(d, 0);
      for (size_t i = 0; i < padded; i += hn::Lanes(d))
        is_huge = hn::Or(is_huge, hn::Gt(hn::Abs(hn::Load(d, lanes_ + i)), hn::Set(d, 0x1p84F)));
      if (hn::AllFalse(d, is_huge)) return lanes_;
      for (size_t i = 0; i < padded; i += hn::Lanes(d))
        hn::Store(hn::Mul(hn::Load(d, lanes_ + i), hn::Set(d, factor_)), d, lanes_ + i);
      factor_ = 1;
    }
    return lanes_;
  }

  static HWY_INLINE V Add(const std::byte* words, size_t round, V first, V last, V sum) {
    const Words loaded = InRegister(LoadWords(words + round * Matrix::kLoadBytes));
    sum = AddProduct(D(), first, Weight(loaded, 0), sum);
    return Matrix::kPerLoad > 1 ? AddProduct(D(), last, Weight(loaded, 1), sum) : sum;
  }

  // A group's sum, but for the scale of its weights.
  HWY_INLINE V Total(V sum, size_t /*group*/) const {
    return kStaysAtTop ? hn::Mul(sum, hn::Set(D(), factor_)) : sum;
  }

 private:
  // A signed integer converts to a float just as well from the top of its lane, which saves a
  // shift. Sums are then too large by a power of two.
  static constexpr bool kStaysAtTop = std::is_same_v<T, float> && Matrix::kBits <= 8 &&
                                      !std::is_same_v<typename Weights::Element, uint8_t>;

  static HWY_INLINE V Weight(Words loaded, size_t part) {
    if constexpr (kStaysAtTop) {
      return hn::ConvertTo(D(), Matrix::AtTop(loaded, part));
    } else {
      return Matrix::Value(D(), loaded, part);
    }
  }

  const Operand<T> a_;
  T* const lanes_;
  T factor_ = 1;
};

// Two elements to a lane, which halves the work. The weights stay at the top of each half.
template <typename Weights>
class QuantizedRow {
  using Matrix = NarrowMatrix<Weights>;

 public:
  using Lane = int32_t;
  static constexpr size_t kLanesPerWord = Matrix::kPerWord / 2, kRounds = kLanesPerWord / 2;
  static_assert(Weights::kGroup > 0 && Weights::kGroup <= QuantizedRows::kLargestGroup);

  QuantizedRow(const GemmShape& shape, QuantizedRows a, std::byte* /*scratch*/)
      : data_(static_cast<const std::byte*>(a.data)), rows_(shape.m), depth_(shape.k) {}

  const int32_t* Load(size_t /*batch*/, size_t row, Range depth) {
    scales_ = reinterpret_cast<const float*>(data_ + QuantizedRows::ScalesAt(rows_, depth_)) + row;
    return reinterpret_cast<const int32_t*>(data_) + (row * depth_ + depth.begin) / 2;
  }

  static HWY_INLINE Words Add(const std::byte* words, size_t round, Words first, Words last,
                              Words sum) {
    const Words lower = ShiftHalves(LoadWords(words + round));
    const Words upper = LoadWords(words + round + (Matrix::kBits == 4 ? kUpperNibbles - 1 : 0));
    sum = PairRule::Accumulate(first, lower, sum);
    return PairRule::Accumulate(last, hn::And(upper, hn::Set(WordTag(), kTops)), sum);
  }

  HWY_INLINE hn::Vec<WideTag<float>> Total(Words sum, size_t group) const {
    const WideTag<float> d;
    return hn::Mul(hn::ConvertTo(d, hn::ShiftRight<kShift>(sum)),
                   hn::Set(d, scales_[group * rows_]));
  }

 private:
  static constexpr int kShift = 16 - Matrix::kBits;
  static constexpr auto kTops = static_cast<int32_t>((0xFFFFU >> kShift << kShift) * 0x10001U);

  template <typename V>
  static HWY_INLINE V ShiftHalves(V words) {
    const hn::DFromV<V> d;
    if constexpr (kHasVectors) {
      return hn::BitCast(
          d, hn::ShiftLeft<kShift>(hn::BitCast(hn::Repartition<uint16_t, decltype(d)>(), words)));
    } else {
      return hn::And(hn::ShiftLeft<kShift>(words), hn::Set(d, kTops));
    }
  }

  const std::byte* const data_;
  const size_t rows_, depth_;
  const float* scales_ = nullptr;
};

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_ROWS_INL_H_
