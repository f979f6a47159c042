// Arrays of constants, as C++.
#ifndef HLO2CPP_COMPILER_EMIT_CONSTANT_DATA_H_
#define HLO2CPP_COMPILER_EMIT_CONSTANT_DATA_H_

#include <string>

#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// The definition of `identifier` as the literal's bytes, aligned to 64. `name` is for its comment.
std::string DefineData(const std::string& identifier, const std::string& name,
                       const Literal& literal);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CONSTANT_DATA_H_
