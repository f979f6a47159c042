// Runs passes on HLO text, checking that they leave a valid module with the same values.
#ifndef HLO2CPP_TESTS_PASSES_PASS_TEST_UTIL_H_
#define HLO2CPP_TESTS_PASSES_PASS_TEST_UTIL_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "compiler/eval/evaluator.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/hlo/verify/verifier.h"
#include "compiler/passes/pipeline.h"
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

// The module after `transform`. Fails the test if it is invalid, or differs on random arguments.
inline Module Transformed(llvm::StringRef hlo, llvm::function_ref<void(Module&)> transform,
                          double tolerance_factor = 1) {
  const Module original = ParseAndVerify(hlo);
  Module module = ParseAndVerify(hlo);
  transform(module);
  if (llvm::Error error = Verify(module)) {
    ADD_FAILURE() << llvm::toString(std::move(error)) << "\n" << Print(module);
    return module;
  }
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    EXPECT_TRUE(SameValues(module, original, RandomArguments(original, seed), tolerance_factor))
        << Print(module);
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
