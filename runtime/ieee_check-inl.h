// Catches the compiler's flags that change arithmetic, yet define no macro and obey no pragma.
#if defined(HLO2CPP_RUNTIME_IEEE_CHECK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef HLO2CPP_RUNTIME_IEEE_CHECK_INL_H_
#undef HLO2CPP_RUNTIME_IEEE_CHECK_INL_H_
#else
#define HLO2CPP_RUNTIME_IEEE_CHECK_INL_H_
#endif

#include <cstdint>
#include <cstring>

#include "runtime/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hlo2cpp::runtime::HWY_NAMESPACE {

// A value of which the compiler knows nothing.
HWY_INLINE float Unknown(float value) {
  const volatile float hidden = value;
  return hidden;
}

HWY_INLINE uint32_t BitsOfFloat(float value) {
  uint32_t bits;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

// For an expression and a rewriting of it that IEEE arithmetic forbids. A compiler that makes the
// rewriting has one value, in one register, and then the assembler stops the build. Neither may
// come from a branch, on one side of which they could be equal. GCC's macros and pragma suffice.
HWY_INLINE bool StaysApart(uint32_t written, uint32_t rewritten) {
#if defined(__clang__) && (HWY_ARCH_X86 || HWY_ARCH_ARM)
  asm volatile(
      ".ifc %0,%1\n"
      ".error \"This code relies on IEEE arithmetic: build it without -ffp-contract=fast, "
      "-fno-honor-nans or any other part of -ffast-math.\"\n"
      ".endif"
      :
      : "r"(uintptr_t{written}), "r"(uintptr_t{rewritten}));
#endif
  return written != rewritten;
}
HWY_INLINE bool StaysApart(float written, float rewritten) {
  return StaysApart(BitsOfFloat(written), BitsOfFloat(rewritten));
}

// Whether this target's code rounds as written. If not, it has seldom got as far as running.
// Call it in the model's floating-point mode.
inline bool KeepsIeeeArithmetic() {
  const float five = Unknown(5), minus_zero = Unknown(-0.0F);
  const float infinity = Unknown(0x1p127F) * Unknown(2), nan = infinity * minus_zero;
  const float tiny = Unknown(0x1p-30F);
  const uint32_t bits = BitsOfFloat(five);
  bool keeps = StaysApart(minus_zero + 0.0F, minus_zero);
  keeps &= StaysApart((tiny + 1.0F) - 1.0F, tiny + 0.0F);
  keeps &= StaysApart(five / 3.0F, five * (1.0F / 3.0F));
  keeps &= StaysApart(bits + static_cast<uint32_t>(HLO2CPP_LIBC(isnan)(nan) != 0), bits);
  keeps &= StaysApart(bits + static_cast<uint32_t>(HLO2CPP_LIBC(isinf)(infinity) != 0), bits);
#if (defined(HWY_NATIVE_FMA) && HWY_NATIVE_FMA) || defined(__FMA__) || defined(__FMA4__) || \
    defined(__ARM_FEATURE_FMA)
  const float x = Unknown(1 + 0x1p-12F), y = Unknown(-1);
  keeps &= StaysApart(x * x + y, HLO2CPP_LIBC(fmaf)(x, x, y));
#endif
  return keeps;
}

}  // namespace hlo2cpp::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // HLO2CPP_RUNTIME_IEEE_CHECK_INL_H_
