// Arbitrary values, for running a module without inputs of its own.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_RANDOM_LITERAL_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_RANDOM_LITERAL_H_

#include <random>

#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// Floats lie in [-2, 2). Integers are small, so that as indices they fall both in and out of range:
// from -4 to 11 if signed and from 0 to 15 if not, wrapped in the types too narrow for that.
Literal RandomLiteral(const Shape& shape, std::mt19937_64& random);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_RANDOM_LITERAL_H_
