// Exponents do not matter, so take x and the divisor as integers X and Y of n bits. Before its last
// rounding the formula errs by under 2^(1 - 2n), so it can be wrong only if X / Y is that near to
// the midpoint of two floats. A midpoint is P / 2^n or P / 2^(n + 1), which leaves
// X * 2^k - P * Y = r with |r| < 4. Few X solve that, and each is tried.
#include "compiler/lower/exact_reciprocals.h"

#include <cmath>
#include <cstdint>
#include <limits>

#include "runtime/ops/reciprocal.h"

namespace hlo2cpp {
namespace {

constexpr int kLargestResidue = 3;
// Between this and its inverse, both parts of a reciprocal are normal numbers even in f32.
constexpr double kLargestDivisor = 0x1p40;

// The X below `odd` for which X * 2^power = residue, modulo `odd`.
int64_t DivideByPowerOfTwo(int64_t residue, int power, int64_t odd) {
  int64_t x = (residue % odd + odd) % odd;
  for (int i = 0; i < power; ++i) x = (x % 2 == 0 ? x : x + odd) / 2;
  return x;
}

template <typename T>
bool IsExactFor(T divisor) {
  constexpr int kDigits = std::numeric_limits<T>::digits;
  const auto [head, tail] = runtime::ReciprocalOf(divisor);
  if (tail == 0) return false;  // A power of two. An infinite x would give NaN.
  int exponent = 0;
  auto odd = static_cast<int64_t>(std::ldexp(std::frexp(std::abs(divisor), &exponent), kDigits));
  int zeros = 0;
  for (; odd % 2 == 0; odd /= 2) ++zeros;
  // X * 2^k and Y are multiples of 2^zeros, so r is too.
  const int64_t largest = int64_t{kLargestResidue} >> zeros;
  for (int64_t residue = -largest; residue <= largest; ++residue) {
    if (residue == 0) continue;  // No quotient is a midpoint.
    for (const int power : {kDigits - zeros, kDigits + 1 - zeros}) {
      for (int64_t x = DivideByPowerOfTwo(residue, power, odd); x >> kDigits == 0; x += odd) {
        const auto dividend = static_cast<T>(x);
        if (std::fma(dividend, head, dividend * tail) != dividend / divisor) return false;
      }
    }
  }
  return true;
}

}  // namespace

bool HasExactReciprocal(ElementType type, double divisor) {
  const double size = std::abs(divisor);
  if (!(1 / kLargestDivisor <= size && size <= kLargestDivisor)) return false;
  return type == ElementType::kF32 ? IsExactFor(static_cast<float>(divisor)) : IsExactFor(divisor);
}

}  // namespace hlo2cpp
