#include "tests/random/random_case.h"

#include <cmath>
#include <cstdlib>
#include <iterator>
#include <random>
#include <string>

#include "compiler/eval/evaluator.h"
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

}  // namespace

// Two in three are under --fast-math, and some of the others have NaN among their arguments.
bool IsDerivative(uint64_t seed) { return seed % 10 == 4 || seed % 10 == 8 || seed % 10 == 9; }

std::string RandomModule(uint64_t seed) {
  random::Generator generator(seed, !HasSpecialArguments(seed));
  return IsDerivative(seed) ? generator.DerivativeModule() : generator.Module(IsRounded(seed));
}

OpCase RandomCase(uint64_t seed) {
  std::string hlo = RandomModule(seed);
  const Module module = ParseAndVerify(hlo);
  std::vector<Literal> arguments = RandomArguments(module, seed);
  std::mt19937_64 random(seed);
  for (Literal& argument : arguments) {
    if (!IsFloat(argument.type())) continue;
    for (int64_t i = 0; i < argument.size(); ++i)
      argument.SetFloat(i, std::floor(4 * argument.GetFloat(i)));
    if (HasSpecialArguments(seed)) AddSpecialValues(argument, random);
  }
  if (seed % 2 == 0 && (IsDerivative(seed) || SuitsFastMath(module, arguments))) {
    hlo.insert(hlo.find('\n'), ", hlo2cpp_fast_math=true");
  }
  return {"Seed" + std::to_string(seed),
          hlo,
          arguments,
          llvm::cantFail(Evaluate(module, arguments)),
          IsRounded(seed) ? 1 : kExact,
          kShrinkages[seed % 3]};
}

std::vector<OpCase> RandomCases(uint64_t count) {
  const uint64_t first = FromEnvironment("HLO2CPP_FIRST_SEED", 0);
  std::vector<OpCase> cases;
  for (uint64_t i = 0; i < FromEnvironment("HLO2CPP_SEEDS", count); ++i)
    cases.push_back(RandomCase(first + i));
  return cases;
}

}  // namespace hlo2cpp
