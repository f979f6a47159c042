// What an instance lends to a run.
#ifndef HLO2CPP_RUNTIME_CONTEXT_H_
#define HLO2CPP_RUNTIME_CONTEXT_H_

#include <cstddef>
#include <cstdint>

#include "runtime/arithmetic.h"  // For kernels.
#include "runtime/workers.h"

namespace hlo2cpp::runtime {

// For the functions that --custom-call binds.
struct UserCalls {
  void* user_data = nullptr;
  const char* failed = nullptr;  // The name of one that has, in this run.
  int returned = 0;              // By that.
};

struct Context {
  Workers workers;
  std::byte* arena;        // Aligned to 64 bytes.
  uint64_t* random_state;  // The seed of `rng`, and a counter.
  const void** weights;    // Those that the caller has bound.
  UserCalls* user_calls;
  const int64_t* sizes;  // Those that are chosen at run time, if there are any.
};

// The array that was planned at `offset` bytes into `memory`.
template <typename T>
T* At(std::byte* memory, size_t offset) {
  return reinterpret_cast<T*>(memory + offset);
}

// The elements of a constant that the source spells as a string of words, and that nothing writes.
template <typename T>
const T* ElementsIn(const void* words) {
  return static_cast<const T*>(words);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_CONTEXT_H_
