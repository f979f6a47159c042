// The memory of an instance whose caller gives it none.
#ifndef HLO2CPP_RUNTIME_SYSTEM_HEAP_H_
#define HLO2CPP_RUNTIME_SYSTEM_HEAP_H_

#if defined(__linux__) && !defined(HLO2CPP_FREESTANDING)
#include <sys/mman.h>
#endif

#include <cstddef>
#include <cstdlib>

#include "runtime/arithmetic.h"

namespace hlo2cpp::runtime {

// On bare metal, merely naming malloc would link it.
#if !defined(HLO2CPP_FREESTANDING) || defined(HLO2CPP_USE_HEAP) || \
    (__STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32)))

inline constexpr bool kHasHeap = true;

// Null on failure.
inline void* AllocateOnHeap(size_t bytes) {
#if defined(__linux__) && !defined(HLO2CPP_FREESTANDING)
  // Huge pages spare the TLB, and keep packed blocks from colliding in physically indexed caches.
  constexpr size_t kHugePage = size_t{2} << 20;
  if (bytes >= kHugePage / 4) {
    const size_t rounded = RoundUp(bytes, kHugePage);
    void* memory = std::aligned_alloc(kHugePage, rounded);
    if (memory != nullptr) madvise(memory, rounded, MADV_HUGEPAGE);  // Advice, which may fail.
    return memory;
  }
#endif
  return std::malloc(bytes);
}
inline void FreeOnHeap(void* memory) { std::free(memory); }

#else

inline constexpr bool kHasHeap = false;

inline void* AllocateOnHeap(size_t /*bytes*/) { return nullptr; }
inline void FreeOnHeap(void* /*memory*/) {}

#endif

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_SYSTEM_HEAP_H_
