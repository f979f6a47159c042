// Portable twins of the instructions that multiply narrow elements, written from their manuals.
// With them, every rule and its packing run on any processor.
#if defined(HLO2CPP_TESTS_RUNTIME_GEMM_TWINS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_TESTS_RUNTIME_GEMM_TWINS_INL_H_
#undef HLO2CPP_TESTS_RUNTIME_GEMM_TWINS_INL_H_
#else
#define HLO2CPP_TESTS_RUNTIME_GEMM_TWINS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "runtime/gemm/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// x86's vpdpbusd if kMixes, and otherwise Arm's sdot and udot.
template <bool kMixes>
struct TwinByteDot {
  static constexpr bool kMixesSigns = kMixes;
  static bool IsAvailable() { return true; }

  template <bool kSignedB, typename V>
  static HWY_NOINLINE V Add(V a, V b, V sum) {
    const gemm::WideTag<int32_t> d;
    int32_t left[16], right[16], sums[16];
    hn::StoreU(a, d, left), hn::StoreU(b, d, right), hn::StoreU(sum, d, sums);
    const auto byte = [](int32_t word, int i, bool is_signed) {
      const int bits = word >> 8 * i & 0xFF;
      return is_signed && bits > 127 ? bits - 256 : bits;
    };
    for (size_t lane = 0; lane < hn::Lanes(d); ++lane) {
      for (int i = 0; i < 4; ++i)
        sums[lane] += byte(left[lane], i, kSignedB != kMixes) * byte(right[lane], i, kSignedB);
    }
    return hn::LoadU(d, sums);
  }
};

// vdpbf16ps.
struct TwinBF16Dot {
  static bool IsAvailable() { return gemm::kHasVectors; }

  template <typename V>
  static HWY_NOINLINE V Add(V a, V b, V sum) {
    const gemm::WideTag<float> d;
    const gemm::WideTag<uint32_t> du;
    const auto odd = [&](V v) HWY_ATTR {
      return hn::BitCast(d, hn::And(hn::BitCast(du, v), hn::Set(du, 0xFFFF0000)));
    };
    const auto even = [&](V v) HWY_ATTR {
      return hn::BitCast(d, hn::ShiftLeft<16>(hn::BitCast(du, v)));
    };
    return hn::MulAdd(even(a), even(b), hn::MulAdd(odd(a), odd(b), sum));
  }
};

template <bool kMixes>
struct TwinDots {
  using Bytes = TwinByteDot<kMixes>;
  using Halves = TwinBF16Dot;
};

struct NoDots {
  using Bytes = void;
  using Halves = void;
};

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_TESTS_RUNTIME_GEMM_TWINS_INL_H_
