// Arithmetic on sizes and indices. <algorithm> is slow to compile.
#ifndef HLO2CPP_RUNTIME_ARITHMETIC_H_
#define HLO2CPP_RUNTIME_ARITHMETIC_H_

#include <cstddef>
#include <cstdint>

namespace hlo2cpp::runtime {

constexpr size_t Min(size_t a, size_t b) { return a < b ? a : b; }
constexpr size_t Max(size_t a, size_t b) { return a < b ? b : a; }
constexpr size_t DivideUp(size_t a, size_t b) { return (a + b - 1) / b; }
constexpr size_t RoundUp(size_t a, size_t unit) { return DivideUp(a, unit) * unit; }

// Rounds towards minus infinity. The divisor is positive.
constexpr int64_t FloorDivide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_ARITHMETIC_H_
