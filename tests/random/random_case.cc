#include "tests/random/random_case.h"

#include <cmath>
#include <cstdlib>
#include <iterator>
#include <random>
#include <string>

#include <numeric>
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/sizes.h"
#include "tests/random/generator.h"
#include "tests/support/literals.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

// Too small for any error to pass, but a zero may have either sign.
constexpr double kExact = 1e-9;

constexpr int64_t kShrinkages[] = {1, 32, 1024};

uint64_t FromEnvironment(const char* name, uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtoull(value, nullptr, 10) : otherwise;
}

bool IsRounded(uint64_t seed) { return seed % 8 == 7; }
bool HasSpecialArguments(uint64_t seed) { return seed % 4 == 1; }

// Only a few, so that most sums stay finite. None makes a sum depend on the order of its terms.
void AddSpecialValues(Literal& floats, std::mt19937_64& random) {
  constexpr double kSpecial[] = {NAN, NAN, INFINITY, -INFINITY};
  for (int count = 0; count < 3; ++count) {
    const auto place = static_cast<int64_t>(random() % floats.size());
    floats.SetFloat(place, kSpecial[random() % std::size(kSpecial)]);
  }
}

// Whether a run keeps the promises of --fast-math, so that its results must stay the same.
bool SuitsFastMath(const Module& module, llvm::ArrayRef<Literal> arguments) {
  bool suits = true;
  const auto observe = [&](const Instruction& op, auto /*operands*/, auto results) {
    if (op.Is(Opcode::kConstant)) return;  // Such as the -inf that starts a maximum.
    for (const auto& result : results) {
      if (!IsFloat(result->type())) continue;
      suits &= !op.Is(Opcode::kDivide);
      for (int64_t i = 0; i < result->size(); ++i) {
        const double value = result->GetFloat(i);
        suits &= std::isfinite(value) && (value != 0 || !std::signbit(value));
      }
    }
  };
  llvm::cantFail(Evaluate(module, arguments, observe));
  return suits;
}

// One for each of `trials`, all with the same module.
std::vector<OpCase> CasesOf(std::string hlo, uint64_t seed, bool is_derivative,
                            llvm::ArrayRef<SizeValues> trials) {
  const Module general = ParseAndVerify(hlo);
  bool is_fast = seed % 2 == 0;
  std::vector<OpCase> cases;
  for (const SizeValues& sizes : trials) {
    const Module module = AtSizes(general, sizes);
    std::vector<Literal> arguments = RandomArguments(module, seed);
    std::mt19937_64 random(seed);
    for (Literal& argument : arguments) {
      if (!IsFloat(argument.type())) continue;
      for (int64_t i = 0; i < argument.size(); ++i)
        argument.SetFloat(i, std::floor(4 * argument.GetFloat(i)));
      if (HasSpecialArguments(seed)) AddSpecialValues(argument, random);
    }
    is_fast = is_fast && (is_derivative || SuitsFastMath(module, arguments));
    const std::string trial = trials.size() > 1 ? "Trial" + std::to_string(cases.size()) : "";
    cases.push_back({"Seed" + std::to_string(seed) + trial, "", arguments,
                     llvm::cantFail(Evaluate(module, arguments)), IsRounded(seed) ? 1 : kExact,
                     ShrinkageOf(seed), sizes});
  }
  if (is_fast) hlo.insert(hlo.find('\n'), ", hlo2cpp_fast_math=true");
  for (OpCase& test : cases) test.hlo = hlo;
  return cases;
}

}  // namespace

int64_t ShrinkageOf(uint64_t seed) { return kShrinkages[seed % 3]; }

// Two in three are under --fast-math, and some of the others have NaN among their arguments.
bool IsDerivative(uint64_t seed) { return seed % 10 == 4 || seed % 10 == 8 || seed % 10 == 9; }

std::string RandomModule(uint64_t seed) {
  random::Generator generator(seed, !HasSpecialArguments(seed));
  return IsDerivative(seed) ? generator.DerivativeModule() : generator.Module(IsRounded(seed));
}

OpCase RandomCase(uint64_t seed) {
  return CasesOf(RandomModule(seed), seed, IsDerivative(seed), {SizeValues()})[0];
}

std::string ModuleWithSizes(uint64_t seed) {
  return random::Generator(seed, !HasSpecialArguments(seed), /*has_variables=*/true)
      .Module(IsRounded(seed));
}

std::vector<OpCase> CasesWithSizes(uint64_t seed) {
  const std::string hlo = ModuleWithSizes(seed);
  std::mt19937_64 random(seed);
  std::vector<SizeValues> trials(4);
  for (const Extent variable : ParseAndVerify(hlo).sizes) {
    const int64_t least = variable.min(), most = variable.max();
    const auto any = [&] { return least + static_cast<int64_t>(random() % (most - least + 1)); };
    const int64_t values[] = {most, least, any(), random() % 2 == 0 ? any() : least};
    for (const auto [trial, value] : llvm::zip(trials, values))
      trial[variable.variable_name()] = value;
  }
  return CasesOf(hlo, seed, /*is_derivative=*/false, trials);
}

std::vector<uint64_t> Seeds(uint64_t count) {
  std::vector<uint64_t> seeds(FromEnvironment("HLO2CPP_SEEDS", count));
  std::iota(seeds.begin(), seeds.end(), FromEnvironment("HLO2CPP_FIRST_SEED", 0));
  return seeds;
}

std::vector<OpCase> RandomCases(uint64_t count) {
  std::vector<OpCase> cases;
  for (const uint64_t seed : Seeds(count)) cases.push_back(RandomCase(seed));
  return cases;
}

}  // namespace hlo2cpp
