// A derivative as `jacfwd` writes it.
#ifndef HLO2CPP_TESTS_SUPPORT_DERIVATIVES_H_
#define HLO2CPP_TESTS_SUPPORT_DERIVATIVES_H_

#include <string>

#include "llvm/Support/FormatVariadic.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {

inline std::string ModuleHeader(bool is_fast) {
  return is_fast ? "HloModule m, hlo2cpp_fast_math=true\n" : "HloModule m\n";
}

// The tridiagonal matrix of dy[i] = sin(x[i]) * dx[i] + cos(x[i]) * (dx[i - 1] - dx[i + 1]).
inline std::string ChainJacobian(int64_t length, bool is_fast = true) {
  return ModuleHeader(is_fast) + llvm::formatv(R"(ENTRY main {{
      x = f64[{0}] parameter(0)  zero = f64[] constant(0)
      row = s32[{0},{0}] iota(), iota_dimension=0  column = s32[{0},{0}] iota(), iota_dimension=1
      is_diagonal = compare(row, column), direction=EQ  dx = f64[{0},{0}] convert(is_diagonal)
      s = sine(x)  c = cosine(x)
      sines = f64[{0},{0}] broadcast(s), dimensions={{1}  cosines = f64[{0},{0}] broadcast(c), dimensions={{1}
      before = f64[{0},{0}] pad(dx, zero), padding=0_0x1_-1  after = f64[{0},{0}] pad(dx, zero), padding=0_0x-1_1
      across = subtract(before, after)  own = multiply(sines, dx)  others = multiply(cosines, across)
      dy = add(own, others)
      ROOT jacobian = f64[{0},{0}] transpose(dy), dimensions={{1,0}
    })",
                                               length)
                                     .str();
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_SUPPORT_DERIVATIVES_H_
