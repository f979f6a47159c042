// Highway, as every per-target header of the runtime sees it.
#if defined(HLO2CPP_RUNTIME_SIMD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_SIMD_INL_H_
#undef HLO2CPP_RUNTIME_SIMD_INL_H_
#else
#define HLO2CPP_RUNTIME_SIMD_INL_H_
#endif

#include "hwy/highway.h"
#include "runtime/system/compiler.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// After the parameters of a lambda that works on its caller's registers.
#define HLO2CPP_INLINE_LAMBDA HWY_ATTR HLO2CPP_ALWAYS_INLINE_LAMBDA

// Whether hn::MulAdd rounds once.
#ifdef HLO2CPP_FREESTANDING
using hwy::kHasFma;
#else
template <typename T>
inline constexpr bool kHasFma = HWY_NATIVE_FMA != 0;
#endif

// How many elements an array needs to hold a vector. For a capped part of a scalable vector,
// Highway 1.0.3's MaxLanes is less than its Lanes.
template <typename T, size_t kCap, int kPow2>
constexpr size_t MostLanes(hn::Simd<T, kCap, kPow2> d) {
  return hn::MaxLanes(d) << (HWY_HAVE_SCALABLE && kPow2 < 0 ? -kPow2 : 0);
}
template <class D>
inline constexpr size_t kMaxLanes = MostLanes(D());

// 0, 1, 2, ... Highway 1.0.3's Iota is a loop, which GCC neither folds nor always inlines.
template <class D>
HWY_INLINE hn::Vec<D> LaneNumbers(D d) {
  if constexpr (!HWY_HAVE_SCALABLE && kMaxLanes<D> <= 32) {
    static constexpr hn::TFromD<D> kLanes[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                               11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                               22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return hn::LoadU(d, kLanes);
  } else {
    return hn::Iota(d, 0);
  }
}

// FirstN, for a count of at most all the lanes, without that loop.
template <class D>
HWY_INLINE hn::Mask<D> FirstLanes(D d, size_t count) {
  if constexpr (HWY_HAVE_SCALABLE || kMaxLanes<D> * sizeof(hn::TFromD<D>) == 64) {
    return hn::FirstN(d, count);
  } else {
    const hn::RebindToSigned<D> di;
    const auto counts = hn::Set(di, static_cast<hn::TFromD<decltype(di)>>(count));
    return hn::RebindMask(d, hn::Lt(LaneNumbers(di), counts));
  }
}

#if HWY_TARGET != HWY_SCALAR
// UpperHalf, which for a few bytes also runs that loop.
template <class Half, class V>
HWY_INLINE hn::Vec<Half> UpperLanes(Half half, V v) {
  constexpr size_t kLanes = 2 * kMaxLanes<Half>;
  if constexpr (HWY_ARCH_X86 && sizeof(hn::TFromD<Half>) == 1 && kLanes <= 8) {
    const hn::DFromV<V> d;
    const hn::Repartition<hwy::UnsignedFromSize<kLanes>, decltype(d)> word;
    return hn::LowerHalf(half, hn::BitCast(d, hn::ShiftRight<4 * kLanes>(hn::BitCast(word, v))));
  } else {
    return hn::UpperHalf(half, v);
  }
}
#endif

// Keeps GCC from merging whatever gives `v` into the instructions that use it.
template <class V>
HWY_INLINE V InRegister(V v) {
#if HWY_COMPILER_GCC_ACTUAL && HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm("" : "+v"(v.raw));
#endif
  return v;
}

// FirstN, as the mask of a load or store. Given a mask that it knows, GCC 12 may read the whole
// vector.
template <class D>
HWY_INLINE hn::Mask<D> AccessMask(D d, size_t count) {
  auto mask = hn::FirstN(d, count);
#if HWY_COMPILER_GCC_ACTUAL && HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  asm("" : "+Yk"(mask.raw));
#endif
  return mask;
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_SIMD_INL_H_
