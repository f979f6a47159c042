// The micro-kernel's rules for operands that are both narrow. A lane holds a word of each, and one
// instruction adds all of their products to it.
#if defined(HLO2CPP_RUNTIME_GEMM_NARROW_RULES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_GEMM_NARROW_RULES_INL_H_
#undef HLO2CPP_RUNTIME_GEMM_NARROW_RULES_INL_H_
#else
#define HLO2CPP_RUNTIME_GEMM_NARROW_RULES_INL_H_
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/gemm/narrow/processor.h"
#include "runtime/gemm/narrow/words-inl.h"
#include "runtime/gemm/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace gemm {

// Bytes as pairs of 16-bit integers, which nearly every target can multiply. x86's instruction for
// pairs of bytes would be quicker, but it saturates.
struct PairRule : PlainRule<int32_t> {
  static constexpr size_t kDepthPerLane = 2;

  template <typename V>
  static HWY_INLINE V Accumulate(V a, V b, V sum) {
    const hn::DFromV<V> d;
    if constexpr (kHasVectors) {
      const hn::Repartition<int16_t, decltype(d)> d16;
      V rest = hn::Zero(d);
      const V part =
          hn::ReorderWidenMulAccumulate(d, hn::BitCast(d16, a), hn::BitCast(d16, b), rest, rest);
      return hn::Add(sum, hn::RearrangeToOddPlusEven(part, rest));
    } else {
      const auto upper = [](V v) { return hn::ShiftRight<16>(v); };
      sum = AddProduct(d, upper(hn::ShiftLeft<16>(a)), upper(hn::ShiftLeft<16>(b)), sum);
      return AddProduct(d, upper(a), upper(b), sum);
    }
  }
};

// Four bytes a lane. If Dot does not take the signs that the operands have, the top bits of `a` are
// flipped. That adds 128 to each element or takes it away, which the columns' offsets undo.
template <typename Dot, typename TA, typename TB>
struct QuadRule : PlainRule<int32_t> {
  static constexpr size_t kDepthPerLane = 4;
  static constexpr bool kSignedB = !std::is_unsigned_v<TB>;
  static constexpr uint32_t kFlip =
      (std::is_signed_v<TA> != kSignedB) == Dot::kMixesSigns ? 0 : 0x80808080;

  template <typename V>
  static HWY_INLINE V Accumulate(V a, V b, V sum) {
    return Dot::template Add<kSignedB>(a, b, sum);
  }
};

template <typename Dot>
struct BF16Rule : PlainRule<float> {
  static constexpr size_t kDepthPerLane = 2;

  template <typename V>
  static HWY_INLINE V Accumulate(V a, V b, V sum) {
    return Dot::Add(a, b, sum);
  }
};

// These are assembly, so that they need no target of their own.
#if defined(HLO2CPP_HAS_X86_DOTS) && HWY_TARGET <= HWY_AVX2
struct ByteDot {
  static constexpr bool kMixesSigns = true;
  static bool IsAvailable() {
    return kFamily == kAvx512 ? kDotInstructions.avx512_vnni : kDotInstructions.avx_vnni;
  }

  template <bool kSignedB, typename V>
  static HWY_INLINE V Add(V a, V b, V sum) {
    const auto with_sign = (kSignedB ? b : a).raw, without = (kSignedB ? a : b).raw;
#if HWY_TARGET <= HWY_AVX3
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(without), "v"(with_sign));
#else
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(without), "x"(with_sign));
#endif
    return sum;
  }
};
#elif defined(HLO2CPP_HAS_ARM_DOTS) && !HWY_HAVE_SCALABLE && HWY_TARGET != HWY_SCALAR && \
    HWY_TARGET != HWY_EMU128
struct ByteDot {
  static constexpr bool kMixesSigns = false;
  static bool IsAvailable() { return kDotInstructions.arm_dot; }

  // By their encodings, since assemblers differ in how a program may allow an extension.
  template <bool kSignedB, typename V>
  static HWY_INLINE V Add(V a, V b, V sum) {
    constexpr uint32_t kSdot = 0x4E809400, kUdot = 0x6E809400;
    asm(".irp "
        "n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        ".set .Lhlo2cpp_v\\n, \\n\n"
        ".endr\n"
        ".inst %c3 | .Lhlo2cpp_%2 << 16 | .Lhlo2cpp_%1 << 5 | .Lhlo2cpp_%0"
        : "+w"(sum.raw)
        : "w"(a.raw), "w"(b.raw), "i"(kSignedB ? kSdot : kUdot));
    return sum;
  }
};
#else
using ByteDot = void;
#endif

#if defined(HLO2CPP_HAS_X86_DOTS) && HWY_TARGET <= HWY_AVX3
struct BF16Dot {
  // It takes denormals for zeros, so it serves only where everything else does.
  static bool IsAvailable() {
    return kDotInstructions.avx512_bf16 && _MM_GET_DENORMALS_ZERO_MODE() == _MM_DENORMALS_ZERO_ON;
  }

  template <typename V>
  static HWY_INLINE V Add(V a, V b, V sum) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  }
};
#else
using BF16Dot = void;
#endif

// The instructions that a product may use. Tests put portable twins in their place.
struct NativeDots {
  using Bytes = ByteDot;
  using Halves = BF16Dot;
};

// Calls body(rule) with the quickest rule that this processor has for such elements and sums.
template <typename TA, typename TB, typename TC, typename Dots = NativeDots, typename Body>
HWY_INLINE void WithRule(const Body& body) {
  if constexpr (kHasVectors && std::is_same_v<TC, int32_t> && sizeof(TA) == 1 && sizeof(TB) == 1) {
    if constexpr (!std::is_void_v<typename Dots::Bytes>) {
      if (Dots::Bytes::IsAvailable()) return body(QuadRule<typename Dots::Bytes, TA, TB>());
    }
    body(PairRule());
  } else {
    if constexpr (std::is_same_v<TA, BF16> && std::is_same_v<TB, BF16> &&
                  !std::is_void_v<typename Dots::Halves>) {
      if (Dots::Halves::IsAvailable()) return body(BF16Rule<typename Dots::Halves>());
    }
    body(PlainRule<TC>());
  }
}

// An operand that packs itself as Rule reads it.
template <typename Rule, uint32_t kFlip, typename From>
Operand<typename Rule::Lane> OperandFor(const From* data, size_t batch, size_t depth,
                                        size_t width) {
  using T = typename Rule::Lane;
  if constexpr (Rule::kDepthPerLane > 1) {
    return Operand<T>::Of(data, batch, depth, width,
                          &CopyWords<From, Rule::kDepthPerLane, T, kFlip>);
  } else {
    return Operand<T>::Of(data, batch, depth, width);
  }
}

}  // namespace gemm

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_RULES_INL_H_
