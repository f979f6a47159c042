// What GCC and Clang spell one way, and MSVC another.
#ifndef HLO2CPP_RUNTIME_SYSTEM_COMPILER_H_
#define HLO2CPP_RUNTIME_SYSTEM_COMPILER_H_

#if !defined(__GNUC__)
#include <math.h>
#include <string.h>
#endif
#if !defined(__GNUC__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

#include <cstdint>

namespace hlo2cpp::runtime {

#if defined(__GNUC__)

// A function of the C library, without <cmath>, which is slow to compile.
#define HLO2CPP_LIBC(function) __builtin_##function
#define HLO2CPP_ALWAYS_INLINE inline __attribute__((always_inline))
#define HLO2CPP_ALWAYS_INLINE_LAMBDA __attribute__((always_inline))
#define HLO2CPP_NOINLINE __attribute__((noinline))
#define HLO2CPP_MAY_ALIAS __attribute__((may_alias))

// The first two take a number that is not 0.
constexpr int CountLeadingZeros(uint64_t bits) { return __builtin_clzll(bits); }
constexpr int CountTrailingZeros(uint64_t bits) { return __builtin_ctzll(bits); }
constexpr int CountSetBits(uint64_t bits) { return __builtin_popcountll(bits); }

// Unless it is inlined at once, GCC finds that the call has no effect, and drops it.
HLO2CPP_ALWAYS_INLINE void PrefetchToL2(const void* address) {
  __builtin_prefetch(address, /*rw=*/0, /*locality=*/2);
}

#else

#define HLO2CPP_LIBC(function) ::function
#define HLO2CPP_ALWAYS_INLINE __forceinline
#define HLO2CPP_ALWAYS_INLINE_LAMBDA
#define HLO2CPP_NOINLINE __declspec(noinline)
#define HLO2CPP_MAY_ALIAS

constexpr int CountSetBits(uint64_t bits) {
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}
constexpr int CountLeadingZeros(uint64_t bits) {
  int count = 64;
  for (; bits != 0; bits >>= 1) --count;
  return count;
}
constexpr int CountTrailingZeros(uint64_t bits) { return CountSetBits(~bits & (bits - 1)); }

inline void PrefetchToL2([[maybe_unused]] const void* address) {
#if defined(_M_X64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T1);
#endif
}

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_COMPILER_H_
