// Structural zeros, on random modules.
#include "compiler/passes/analysis/sparsity.h"

#include <gmock/gmock.h>

#include <set>
#include <string>

#include "compiler/eval/evaluator.h"
#include "compiler/passes/analysis/zeros.h"
#include "tests/random/random_case.h"
#include "tests/support/built.h"
#include "tests/support/literals.h"

namespace hlo2cpp {
namespace {

int64_t CountNonzeros(const Literal& array, const Offsets& offsets) {
  return llvm::count_if(offsets,
                        [&](int64_t i) { return !IsZero(array.type(), array.GetBits(i)); });
}

TEST(RandomModules, HaveNoNonzeroOutsideAPattern) {
  int64_t sparse_arrays = 0;
  for (const OpCase& test : RandomCases(160)) {
    const Module module = ParseAndOptimize(test.hlo);
    const Sparsity sparsity(module);
    const auto check = [&](const Instruction& op, auto /*operands*/, auto results) {
      const Pattern pattern = sparsity.Of(op);
      if (pattern.is_dense() || IsComplex(op.type())) return;
      ++sparse_arrays;
      const Literal& array = *results[0];
      EXPECT_EQ(CountNonzeros(array, pattern.offsets()),
                CountNonzeros(array, Pattern::Dense().List(array.size())))
          << test.name << " at " << op.name();
    };
    llvm::cantFail(Evaluate(module, test.arguments, check));
  }
  EXPECT_GT(sparse_arrays, 100);
}

TEST(RandomModules, KeepEveryNonzeroOfASparseResult) {
  for (const OpCase& test : RandomCases(160)) {
    SparseResults sparse;
    for (size_t i = 0; i < test.results.size(); ++i) {
      if (test.results[i].shape().rank() == 2 && !IsComplex(test.results[i].type()))
        sparse[static_cast<int64_t>(i)];
    }
    Module module = ParseAndVerify(test.hlo);
    module.aliases.clear();
    Diagnostics warnings;
    ASSERT_EQ(
        llvm::toString(Optimize(module, {{}, /*verify_each=*/true, false, &sparse}, warnings)), "");
    std::vector<Literal> results = llvm::cantFail(Evaluate(module, test.arguments));
    for (const auto& [position, matrix] : sparse)
      results[position] = WithZeros(results[position], matrix, test.results[position].shape());
    EXPECT_TRUE(LiteralsMatch(results, test.results, test.tolerance_factor)) << test.name;
  }
}

TEST(RandomModules, ReachEachMechanismForDerivatives) {
  std::set<std::string> missing = {
      "compress-directions", "Nonzeros", " repeatable", "@seeds", "@from", "@to", "sine"};
  for (uint64_t seed = 0; seed < 1000 && !missing.empty(); ++seed) {
    if (!IsDerivative(seed)) continue;
    Module module = ParseAndVerify(RandomCase(seed).hlo);
    const auto see = [&](llvm::StringRef pass, const Module&) { missing.erase(pass.str()); };
    Diagnostics warnings;
    ASSERT_EQ(llvm::toString(Optimize(module, {see}, warnings)), "");
    const std::string text = Built(std::move(module)).ir();
    if (!llvm::StringRef(text).contains("Nonzeros")) continue;
    for (auto sign = missing.begin(); sign != missing.end();)
      sign = llvm::StringRef(text).contains(*sign) ? missing.erase(sign) : std::next(sign);
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

}  // namespace
}  // namespace hlo2cpp
