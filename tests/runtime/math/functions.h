// The math functions as compiled for each target, behind one plain signature.
#ifndef HLO2CPP_TESTS_RUNTIME_MATH_FUNCTIONS_H_
#define HLO2CPP_TESTS_RUNTIME_MATH_FUNCTIONS_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace hlo2cpp {

// A function of one argument ignores `y`.
template <typename T>
struct MathFunction {
  // `count` is a multiple of kWholeVectors.
  void (*vector)(const T* x, const T* y, T* results, size_t count);
  T (*scalar)(T x, T y);
};

inline constexpr size_t kWholeVectors = 64;

struct MathTarget {
  std::string name;
  std::map<std::string, MathFunction<float>> floats;
  std::map<std::string, MathFunction<double>> doubles;
};

// The targets that this machine can run.
const std::vector<MathTarget>& MathTargets();

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_RUNTIME_MATH_FUNCTIONS_H_
