// The macros and traits of Highway's that the runtime uses, for --freestanding.
#ifndef HLO2CPP_RUNTIME_FREESTANDING_HIGHWAY_BASE_H_
#define HLO2CPP_RUNTIME_FREESTANDING_HIGHWAY_BASE_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "runtime/system/compiler.h"

namespace hlo2cpp::runtime {

// As in Highway, a lower number is a better target.
#define HWY_AVX3 1
#define HWY_AVX2 2
#define HWY_SSE4 3
#define HWY_SSSE3 4
#define HWY_EMU128 5
#define HWY_SCALAR 6
#define HWY_TARGET HWY_SCALAR
#define HWY_NAMESPACE one_lane
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_ONCE 1

// No processor's own instructions are wanted.
#define HWY_ARCH_ARM 0
#define HWY_ARCH_X86 0
#define HWY_COMPILER_GCC_ACTUAL 0
#define HWY_HAVE_FLOAT64 1
#define HWY_HAVE_SCALABLE 0
#define HWY_MAX_BYTES 8
#define HWY_MEM_OPS_MIGHT_FAULT 1

#define HWY_ALIGN
#define HWY_ATTR
#define HWY_INLINE HLO2CPP_ALWAYS_INLINE
#define HWY_NOINLINE HLO2CPP_NOINLINE
#define HWY_RESTRICT __restrict
#define HWY_UNROLL(count)  // Flash is dearer than a loop's branch.
#define HWY_LIKELY(condition) (condition)
#define HWY_UNLIKELY(condition) (condition)
#define HWY_MIN(a, b) ((a) < (b) ? (a) : (b))
#define HWY_MAX(a, b) ((a) > (b) ? (a) : (b))

// Kernels write 32-bit constants as plain numbers, so templates need those types to be `int`. With
// GCC for bare metal they are `long`.
static_assert(sizeof(int) == 4, "generated code needs an int of 32 bits");
using int32_t = int;        // NOLINT(readability-identifier-naming)
using uint32_t = unsigned;  // NOLINT(readability-identifier-naming)
#undef INT32_MIN
#define INT32_MIN (-0x7fffffff - 1)

namespace hwy {

// A Cortex-M4 has the instruction for floats alone.
template <typename T>
inline constexpr bool kHasFma =
#if defined(__FMA__) || defined(__FP_FAST_FMA) || (defined(__ARM_FEATURE_FMA) && (__ARM_FP & 8))
    std::is_floating_point_v<T>;
#elif defined(__FP_FAST_FMAF) || (defined(__ARM_FEATURE_FMA) && (__ARM_FP & 4))
    std::is_same_v<T, float>;
#else
    false;
#endif

enum class float16_t : uint16_t {};  // NOLINT(readability-identifier-naming)

// For an access to memory that may have another type, as that of a vector may.
template <typename T>
struct Aliasing {
  using Type HLO2CPP_MAY_ALIAS = T;
};

template <size_t kBytes>
using UnsignedFromSize = std::conditional_t<
    kBytes == 1, uint8_t,
    std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes == 4, uint32_t, uint64_t>>>;
template <typename T>
using MakeUnsigned = UnsignedFromSize<sizeof(T)>;
template <typename T>
using MakeSigned = std::make_signed_t<MakeUnsigned<T>>;
template <typename T, typename Unsigned = UnsignedFromSize<2 * sizeof(T)>>
using MakeWide = std::conditional_t<std::is_signed_v<T>, MakeSigned<Unsigned>, Unsigned>;

template <typename T>
constexpr T LimitsMin() {
  return std::numeric_limits<T>::min();
}
template <typename T>
constexpr T LimitsMax() {
  return std::numeric_limits<T>::max();
}
template <typename T>
constexpr MakeUnsigned<T> SignMask() {
  return MakeUnsigned<T>{1} << (8 * sizeof(T) - 1);
}

}  // namespace hwy

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_FREESTANDING_HIGHWAY_BASE_H_
