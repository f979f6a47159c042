// Keeps a run off its callers' stacks in the one kind of build whose frames have no bound.
#ifndef HLO2CPP_RUNTIME_SYSTEM_SPARE_STACKS_H_
#define HLO2CPP_RUNTIME_SYSTEM_SPARE_STACKS_H_

#if defined(__clang__) && !defined(__OPTIMIZE__) && __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <cstddef>

namespace hlo2cpp::runtime {

#if defined(__clang__) && !defined(__OPTIMIZE__) && !defined(HLO2CPP_FREESTANDING) && \
    !defined(_WIN32)

// Without optimisation Clang gives every temporary its own place in the frame, so one kernel can
// take half a megabyte. Unlike GCC, it has no pragma that turns optimisation on.
class SpareStacks {
 public:
  // False if the system refuses. Either way, call Release.
  bool Reserve(size_t count) {
    void* pages = mmap(nullptr, count * kBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return false;
    pages_ = static_cast<std::byte*>(pages);
    count_ = count;
    for (size_t i = 0; i < count; ++i) {
      if (mprotect(pages_ + i * kBytes, kGuardBytes, PROT_NONE) != 0) return false;
    }
    return true;
  }

  void Release() const {
    if (pages_ != nullptr) munmap(pages_, count_ * kBytes);
  }

  template <typename Body>
  void RunOn(size_t stack, const Body& body) const {
    Call(pages_ + (stack + 1) * kBytes, &body,
         [](const void* erased) { (*static_cast<const Body*>(erased))(); });
  }

 private:
  // Only the pages that are touched take memory. The guard is wider than a kernel's frame.
  static constexpr size_t kBytes = size_t{32} << 20;
  static constexpr size_t kGuardBytes = size_t{2} << 20;

  // Calls function(argument) with the stack pointer at `top`. The old one waits in a register that
  // the callee preserves, and no floating-point value is live here.
  static void Call(std::byte* top, const void* argument, void (*function)(const void*)) {
#if defined(__x86_64__)
    __asm__ volatile("xchg %%rbx, %%rsp\n call *%%rax\n xchg %%rbx, %%rsp"
                     : "+b"(top), "+D"(argument), "+a"(function)
                     :
                     : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "cc", "memory");
#elif defined(__aarch64__)
    __asm__ volatile("mov x19, sp\n mov sp, %0\n mov x0, %1\n blr %2\n mov sp, x19"
                     :
                     : "r"(top), "r"(argument), "r"(function)
                     : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                       "x12", "x13", "x14", "x15", "x16", "x17", "x19", "x30", "cc", "memory");
#else
#error "Unoptimised, this code could overflow the stack: build it with -Og or more."
#endif
  }

  std::byte* pages_ = nullptr;
  size_t count_ = 0;
};

#elif defined(__clang__) && !defined(__OPTIMIZE__) && !defined(HLO2CPP_FREESTANDING)
#error "Unoptimised, this code could overflow the stack: build it with -Og or more."
#else

// Optimised code needs none, and nor does code with one lane.
struct SpareStacks {
  bool Reserve(size_t /*count*/) { return true; }
  void Release() const {}
  template <typename Body>
  void RunOn(size_t /*stack*/, const Body& body) const {
    body();
  }
};

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_SPARE_STACKS_H_
