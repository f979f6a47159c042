// Random valid modules: graphs of data movement, arithmetic, reductions, products, updates, loops
// and branches, in every type, on odd, tiny and empty shapes.
#ifndef HLO2CPP_TESTS_RANDOM_RANDOM_CASE_H_
#define HLO2CPP_TESTS_RANDOM_RANDOM_CASE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/op_cases.h"

namespace hlo2cpp {

std::string RandomModule(uint64_t seed);
// Whether that is a sparse derivative.
bool IsDerivative(uint64_t seed);

// With arguments, and the interpreter's results. All that the module sums or multiplies as floats
// is a small integer, so the results are the same in any order, and most seeds allow no error. A
// seed gives the same case everywhere.
OpCase RandomCase(uint64_t seed);

// HLO2CPP_SEEDS of them, or `count`, from HLO2CPP_FIRST_SEED on.
std::vector<OpCase> RandomCases(uint64_t count);
std::vector<uint64_t> Seeds(uint64_t count);  // Those that it takes.
int64_t ShrinkageOf(uint64_t seed);

// Another module, which has size variables.
std::string ModuleWithSizes(uint64_t seed);
// That at its bounds, at its least sizes, and at two others.
std::vector<OpCase> CasesWithSizes(uint64_t seed);

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_RANDOM_RANDOM_CASE_H_
