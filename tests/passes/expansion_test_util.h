// Checks that a pass which leaves dead code behind keeps a module's results.
#ifndef HLO2CPP_TESTS_PASSES_EXPANSION_TEST_UTIL_H_
#define HLO2CPP_TESTS_PASSES_EXPANSION_TEST_UTIL_H_

#include <gtest/gtest.h>

#include <vector>

#include "compiler/eval/evaluator.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp::expansion_testing {

using Pass = llvm::function_ref<bool(Module&)>;

// The module after `pass`, which must be valid.
inline Module After(llvm::StringRef text, Pass pass) {
  Module module = ParseAndVerify(text);
  pass(module);
  RemoveDeadCode(module);
  EXPECT_EQ(llvm::toString(Verify(module)), "");
  return module;
}

// The same, checking that the values are kept.
inline Module Checked(llvm::StringRef text, Pass pass, double tolerance_factor = 0) {
  const auto transform = [&](Module& module) {
    pass(module);
    RemoveDeadCode(module);
  };
  return Transformed(text, transform, tolerance_factor);
}

inline std::vector<Literal> Results(const Module& module, llvm::ArrayRef<Literal> arguments = {}) {
  return llvm::cantFail(Evaluate(module, arguments));
}

// The elements of an array of real numbers.
inline std::vector<double> Numbers(const Literal& literal) {
  std::vector<double> numbers;
  for (int64_t i = 0; i < literal.size(); ++i) {
    numbers.push_back(IsFloat(literal.type()) ? literal.GetFloat(i)
                                              : static_cast<double>(literal.GetInteger(i)));
  }
  return numbers;
}

}  // namespace hlo2cpp::expansion_testing

#endif  // HLO2CPP_TESTS_PASSES_EXPANSION_TEST_UTIL_H_
