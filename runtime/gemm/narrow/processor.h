// Which of the instructions that multiply narrow elements this processor has. Highway has no target
// for some, and one for each would multiply the time of every build.
#ifndef HLO2CPP_RUNTIME_GEMM_NARROW_PROCESSOR_H_
#define HLO2CPP_RUNTIME_GEMM_NARROW_PROCESSOR_H_

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>
#endif
#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace hlo2cpp::runtime {

// The assemblers of older compilers do not know x86's.
#if defined(__x86_64__) && defined(__GNUC__) && \
    (__GNUC__ >= 11 || (defined(__clang__) && __clang_major__ >= 13))
#define HLO2CPP_HAS_X86_DOTS 1
#elif defined(__aarch64__) && (defined(__linux__) || defined(__ARM_FEATURE_DOTPROD))
#define HLO2CPP_HAS_ARM_DOTS 1
#endif

struct DotInstructions {
  bool avx512_vnni = false, avx_vnni = false, arm_dot = false;
  bool avx512_bf16 = false;  // Only where it is quicker than f32, which on Intel's cores it is not.
};

inline DotInstructions DetectDotInstructions() {
  DotInstructions found;
#if defined(HLO2CPP_HAS_X86_DOTS)
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __get_cpuid(0, &eax, &ebx, &ecx, &edx);
  const bool is_amd = ebx == signature_AMD_ebx;
  if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0) return found;
  found.avx512_vnni = (ecx >> 11 & 1) != 0;
  if (eax == 0) return found;  // The last subleaf.
  __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx);
  found.avx_vnni = (eax >> 4 & 1) != 0;
  found.avx512_bf16 = (eax >> 5 & 1) != 0 && is_amd;
#elif defined(HLO2CPP_HAS_ARM_DOTS) && defined(__linux__)
  found.arm_dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#elif defined(HLO2CPP_HAS_ARM_DOTS)
  found.arm_dot = true;
#endif
  return found;
}

// Found as the program loads, since a virtual machine takes long to answer. No packed form depends
// on it.
inline const DotInstructions kDotInstructions = DetectDotInstructions();

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_GEMM_NARROW_PROCESSOR_H_
