// Measures how far an array is from the one that was expected.
#ifndef HLO2CPP_COMPILER_COMMANDS_VERIFY_COMPARISON_H_
#define HLO2CPP_COMPILER_COMMANDS_VERIFY_COMPARISON_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/eval/element.h"
#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// An element's relative error is its difference over the sum of its expected magnitude and the
// array's median one, since sums cancel. A NaN equals any other, and a denormal equals zero.
struct Difference {
  double absolute = 0;     // The largest.
  double relative = 0;     // Likewise.
  int64_t mismatches = 0;  // Floats beyond the allowance, or integers that differ at all.
  // Of the element whose relative error is largest, among the mismatches if there are any.
  Dims worst_position;
  std::string got;
  std::string expected;
};

// A float is right if it is within either bound.
struct Allowance {
  double tolerance = 0;            // Of its relative error.
  std::vector<double> noise = {};  // Of each element's absolute error, if that has been measured.
};

// The two have one shape.
Difference Compare(const Literal& got, const Literal& expected, const Allowance& allowance);
bool AllMatch(llvm::ArrayRef<Literal> got, llvm::ArrayRef<Literal> expected,
              llvm::ArrayRef<Allowance> allowances);

// "3 of 64 elements differ; the worst is [1,7], which is 0.25 and should be 0.5"
std::string Describe(const Difference& difference, const Shape& shape);

// Whether it has elements, and each is NaN. To match such an array shows nothing.
bool IsAllNan(const Literal& array);

inline eval::Complex ValueAt(const Literal& array, int64_t i) {
  return eval::ToComplex(array.type(), eval::Load(array, i));
}

// Of the values that are finite and above zero; 0 if there are none.
double MedianOfPositive(std::vector<double> values);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_VERIFY_COMPARISON_H_
