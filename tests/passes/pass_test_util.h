// Runs passes on HLO text, checking that they leave a valid module with the same values.
#ifndef HLO2CPP_TESTS_PASSES_PASS_TEST_UTIL_H_
#define HLO2CPP_TESTS_PASSES_PASS_TEST_UTIL_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/hlo/verify/verifier.h"
#include "compiler/passes/pipeline.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "llvm/ADT/STLExtras.h"
#include "tests/support/literals.h"
#include "tests/support/parse.h"

namespace hlo2cpp {

inline testing::AssertionResult SameValues(const Module& got, const Module& want,
                                           llvm::ArrayRef<Literal> arguments,
                                           double tolerance_factor = 1) {
  return LiteralsMatch(llvm::cantFail(Evaluate(got, arguments)),
                       llvm::cantFail(Evaluate(want, arguments)), tolerance_factor);
}

// Each size at its least, just above that, at its bound and between, and then out of step.
inline std::vector<SizeValues> SizesToTry(const Module& module) {
  std::vector<SizeValues> tries(module.sizes.size() > 1 ? 8 : 4);
  for (size_t i = 0; i < tries.size(); ++i) {
    size_t choice = i;
    for (const Extent size : module.sizes) {
      const int64_t values[] = {size.min(), size.min() + 1, size.max(),
                                (size.min() + size.max()) / 2 | 1};
      tries[i][size.variable_name()] = std::min(values[choice % 4], size.max());
      choice += i / 4 * 2;
    }
  }
  return tries;
}

// The module after `transform`. Fails the test if it is invalid, or differs on random arguments at
// any of several sizes.
inline Module Transformed(llvm::StringRef hlo, llvm::function_ref<void(Module&)> transform,
                          double tolerance_factor = 1) {
  const Module original = ParseAndVerify(hlo);
  Module module = ParseAndVerify(hlo);
  transform(module);
  if (llvm::Error error = Verify(module)) {
    ADD_FAILURE() << llvm::toString(std::move(error)) << "\n" << Print(module);
    return module;
  }
  uint64_t seed = 0;
  for (const SizeValues& sizes : SizesToTry(original)) {
    const Module want = AtSizes(original, sizes), got = AtSizes(module, sizes);
    EXPECT_TRUE(SameValues(got, want, RandomArguments(want, ++seed), tolerance_factor))
        << Print(got);
  }
  return module;
}

// The same for the whole pipeline, which must also reach the core form.
inline Module Optimized(llvm::StringRef hlo, double tolerance_factor = 1) {
  const auto optimize = [](Module& module) {
    Diagnostics warnings;
    EXPECT_EQ(llvm::toString(Optimize(module, {{}, /*verify_each=*/true}, warnings)), "");
  };
  return Transformed(hlo, optimize, tolerance_factor);
}

using Pass = llvm::function_ref<bool(Module&)>;

// The module after `pass` and without the dead code that it leaves. It must be valid.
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

// The instructions with this opcode, in all computations.
inline std::vector<const Instruction*> FindAll(const Module& module, Opcode opcode) {
  std::vector<const Instruction*> found;
  for (const auto& computation : module.computations) {
    for (const auto& instruction : computation->instructions) {
      if (instruction->Is(opcode)) found.push_back(instruction.get());
    }
  }
  return found;
}

inline size_t Count(const Module& module, Opcode opcode) { return FindAll(module, opcode).size(); }

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_PASSES_PASS_TEST_UTIL_H_
