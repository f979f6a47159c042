// The floating-point mode in which a model runs.
#ifndef HLO2CPP_RUNTIME_SYSTEM_DENORMALS_H_
#define HLO2CPP_RUNTIME_SYSTEM_DENORMALS_H_

#if !defined(__GNUC__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

#include <cstdint>

namespace hlo2cpp::runtime {

enum class Denormals : uint8_t { kFlush, kKeep };

// While it lives, this thread rounds to nearest, traps nothing and treats denormals as asked.
// Compilers move arithmetic across a change of mode, so call the work through a pointer.
class ScopedFloatMode {
 public:
  explicit ScopedFloatMode(Denormals denormals) : saved_(Read()) {
    const Register flush = denormals == Denormals::kFlush ? kFlushBits : 0;
    const Register wanted = (saved_ & ~(kModeBits | kFlushBits)) | kDefaultMode | flush;
    changed_ = wanted != saved_;
    if (changed_) Write(wanted);
  }
  ~ScopedFloatMode() {
    if (changed_) Write(saved_);
  }
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

 private:
#if defined(__SSE2__) || defined(_M_X64)
  using Register = uint32_t;                        // MXCSR.
  static constexpr Register kFlushBits = 0x8040;    // Flush to zero; denormals are zero.
  static constexpr Register kModeBits = 0x7F80;     // Rounding; exception masks.
  static constexpr Register kDefaultMode = 0x1F80;  // Every exception masked.
#if defined(__GNUC__)
  static Register Read() {
    Register value;
    __asm__ volatile("stmxcsr %0" : "=m"(value));
    return value;
  }
  static void Write(Register value) { __asm__ volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#else
  static Register Read() { return _mm_getcsr(); }
  static void Write(Register value) { _mm_setcsr(value); }
#endif
#elif defined(__arm__) && defined(__ARM_FP)
  using Register = uint32_t;                         // FPSCR.
  static constexpr Register kFlushBits = 0x1000000;  // FZ.
  static constexpr Register kModeBits = 0x2C09F00;   // Default NaN; rounding; trap enables.
  static constexpr Register kDefaultMode = 0;
  static Register Read() {
    Register value;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(value));
    return value;
  }
  static void Write(Register value) {
    __asm__ volatile("vmsr fpscr, %0" : : "r"(value) : "memory");
  }
#elif defined(__aarch64__)
  using Register = uint64_t;                         // FPCR.
  static constexpr Register kFlushBits = 0x1000000;  // FZ.
  static constexpr Register kModeBits = 0xC09F00;    // Rounding; trap enables.
  static constexpr Register kDefaultMode = 0;
  static Register Read() {
    Register value;
    __asm__ volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void Write(Register value) { __asm__ volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#else
  // Elsewhere the mode is left alone.
  using Register = uint32_t;
  static constexpr Register kFlushBits = 0, kModeBits = 0, kDefaultMode = 0;
  static Register Read() { return 0; }
  static void Write(Register /*value*/) {}
#endif

  Register saved_;
  bool changed_;
};

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_DENORMALS_H_
