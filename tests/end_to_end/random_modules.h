// Random valid modules: graphs of data movement, arithmetic, reductions, products, updates, loops
// and branches, on odd and tiny shapes.
#ifndef HLO2CPP_TESTS_END_TO_END_RANDOM_MODULES_H_
#define HLO2CPP_TESTS_END_TO_END_RANDOM_MODULES_H_

#include <cstdint>
#include <string>

namespace hlo2cpp {

// If the arguments are integers of at most 4 bits, so is all that the module sums or multiplies as
// floats, and the results are then the same in any order. A seed gives the same text everywhere.
std::string RandomModule(uint64_t seed);

}  // namespace hlo2cpp

#endif  // HLO2CPP_TESTS_END_TO_END_RANDOM_MODULES_H_
