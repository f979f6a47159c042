// The work that is taken out of runs, checked with the interpreter.
#include <gmock/gmock.h>

#include "compiler/driver/bind_constants.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/passes/prepare/constant_work.h"
#include "compiler/passes/prepare/runtime_forms.h"
#include "compiler/schedule/schedule.h"
#include "tests/random/random_case.h"
#include "tests/support/literals.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Binds every argument after the first. Checks that the split changes no bit of the results, and
// returns the names of what it derives.
std::vector<std::string> Derived(const std::string& hlo) {
  SCOPED_TRACE(hlo);
  Module module = ParseAndVerify(hlo);
  Interface interface = DescribeInterface(module);
  std::vector<Literal> inputs = RandomArguments(module, hlo.size());
  ArgumentValues weights;
  for (size_t i = 1; i < inputs.size(); ++i) weights[i] = static_cast<int64_t>(i - 1);
  BindConstants(weights, module, interface);
  Diagnostics warnings;
  llvm::cantFail(Optimize(module, {}, warnings));
  ChooseRuntimeForms(module);
  const std::vector<Literal> expected = llvm::cantFail(Evaluate(module, inputs));

  const auto derivation = SplitOffConstantWork(&module, PredictStoredValues);
  std::vector<std::string> names;
  if (derivation) {
    llvm::cantFail(Verify(*derivation));
    ScheduleModule(*derivation, {});
    const auto given =
        llvm::ArrayRef<Literal>(inputs).take_back(derivation->elided_constants.size());
    llvm::append_range(inputs, llvm::cantFail(Evaluate(*derivation, given)));
    for (const Instruction* result : ResultsOf(*derivation->entry)) names.push_back(result->name());
  }
  llvm::cantFail(Verify(module));
  ScheduleModule(module, {});
  EXPECT_TRUE(LiteralsMatch(llvm::cantFail(Evaluate(module, inputs)), expected, 0));
  return names;
}

TEST(ConstantWork, ChangeNoResultOfRandomModules) {
  size_t count = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) count += Derived(RandomCase(seed).hlo).size();
  EXPECT_GT(count, 50U);
}

TEST(ConstantWork, ViewsAndWideningStayInTheRun) {
  EXPECT_THAT(Derived(R"(HloModule m
    ENTRY main {
      x = f32[30,50] parameter(0)
      w = bf16[90,50] parameter(1)
      bias = f32[70] parameter(2)
      part = bf16[70,50] slice(w), slice={[10:80], [0:50]}
      wide = f32[70,50] convert(part)
      h = f32[30,70] dot(x, wide), lhs_contracting_dims={1}, rhs_contracting_dims={1}
      biases = f32[30,70] broadcast(bias), dimensions={1}
      ROOT y = f32[30,70] add(h, biases)
    })"),
              IsEmpty());
}

TEST(ConstantWork, WhatAProductNeedsInMemoryIsMadeOnce) {
  EXPECT_THAT(Derived(R"(HloModule m
    ENTRY main {
      x = f32[30,50] parameter(0)
      q = f32[50,30] parameter(1)
      k = f32[50,40] parameter(2)
      both = f32[50,70] concatenate(q, k), dimensions={1}
      ROOT y = f32[30,70] dot(x, both), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    })"),
              ElementsAre("both"));
}

constexpr char kLoop[] = R"(HloModule m
  is_small {
    v = f32[] parameter(0)
    limit = f32[] constant(100)
    ROOT more = pred[] compare(v, limit), direction=LT
  }
  grow {
    v = f32[] parameter(0)
    one = f32[] constant(1)
    ROOT next = f32[] add(v, one)
  }
)";

TEST(ConstantWork, ALoopMovesIfEveryRunReachesIt) {
  EXPECT_THAT(Derived(kLoop + std::string(R"(
    ENTRY main {
      x = f32[] parameter(0)
      w = f32[] parameter(1)
      grown = f32[] while(w), condition=is_small, body=grow
      ROOT y = f32[] divide(x, grown)
    })")),
              testing::SizeIs(1));
}

TEST(ConstantWork, ALoopInABranchStays) {
  EXPECT_THAT(Derived(kLoop + std::string(R"(
    loop {
      w = f32[] parameter(0)
      start = f32[] exponential(w)
      ROOT grown = f32[] while(start), condition=is_small, body=grow
    }
    ENTRY main {
      is_wanted = pred[] parameter(0)
      w = f32[] parameter(1)
      ROOT y = f32[] conditional(is_wanted, w, w), true_computation=loop, false_computation=grow
    })")),
              testing::UnorderedElementsAre("start", "next"));
}

TEST(ConstantWork, RandomNumbersAndElidedArgumentsAreNeverFixed) {
  Module module = ParseAndOptimize(R"(HloModule m
    ENTRY main {
      given = f32[100] constant({...})
      zero = f32[] constant(0)
      one = f32[] constant(1)
      noise = f32[100] rng(zero, one), distribution=rng_uniform
      e = f32[100] exponential(given)
      ROOT both = (f32[100], f32[100]) tuple(noise, e)
    })");
  EXPECT_FALSE(SplitOffConstantWork(&module, PredictStoredValues));
}

}  // namespace
}  // namespace hlo2cpp
