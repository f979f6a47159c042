#include "tests/random/random_case.h"

#include <cmath>
#include <cstdlib>
#include <string>

#include "compiler/eval/evaluator.h"
#include "tests/random/generator.h"
#include "tests/support/literals.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

// Too small for any error to pass, but a zero may have either sign.
constexpr double kExact = 1e-9;

uint64_t FromEnvironment(const char* name, uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtoull(value, nullptr, 10) : otherwise;
}

}  // namespace

OpCase RandomCase(uint64_t seed) {
  const bool is_rounded = seed % 8 == 7;
  const std::string hlo = random::Generator(seed).Module(is_rounded);
  const Module module = ParseAndVerify(hlo);
  std::vector<Literal> arguments = RandomArguments(module, seed);
  for (Literal& argument : arguments) {
    for (int64_t i = 0; IsFloat(argument.type()) && i < argument.size(); ++i)
      argument.SetFloat(i, std::floor(4 * argument.GetFloat(i)));
  }
  return {"Seed" + std::to_string(seed), hlo, arguments,
          llvm::cantFail(Evaluate(module, arguments)), is_rounded ? 1 : kExact};
}

std::vector<OpCase> RandomCases(uint64_t count) {
  const uint64_t first = FromEnvironment("HLO2CPP_FIRST_SEED", 0);
  std::vector<OpCase> cases;
  for (uint64_t i = 0; i < FromEnvironment("HLO2CPP_SEEDS", count); ++i)
    cases.push_back(RandomCase(first + i));
  return cases;
}

}  // namespace hlo2cpp
