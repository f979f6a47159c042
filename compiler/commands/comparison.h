// Measures how far an array is from the one that was expected.
#ifndef HLO2CPP_COMPILER_COMMANDS_COMPARISON_H_
#define HLO2CPP_COMPILER_COMMANDS_COMPARISON_H_

#include <cstdint>
#include <string>

#include "compiler/hlo/module.h"

namespace hlo2cpp {

// An element's relative error is its difference over the sum of its expected magnitude and the
// array's median one, since sums cancel. A NaN equals any other, and a denormal equals zero.
struct Difference {
  double absolute = 0;     // The largest.
  double relative = 0;     // Likewise.
  int64_t mismatches = 0;  // Floats beyond the tolerance, or integers that differ at all.
  // Of the element whose relative error is largest, if any differs.
  Dims worst_position;
  std::string got;
  std::string expected;
};

// The two have one shape.
Difference Compare(const Literal& got, const Literal& expected, double tolerance);
bool AllMatch(llvm::ArrayRef<Literal> got, llvm::ArrayRef<Literal> expected, double tolerance);

// "3 of 64 elements differ; the worst is [1,7], which is 0.25 and should be 0.5"
std::string Describe(const Difference& difference, const Shape& shape);

// Allows for the least precise float that the module rounds to.
double DefaultTolerance(const Module& module);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_COMPARISON_H_
