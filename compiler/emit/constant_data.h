// Arrays of constants, as C++.
#ifndef HLO2CPP_COMPILER_EMIT_CONSTANT_DATA_H_
#define HLO2CPP_COMPILER_EMIT_CONSTANT_DATA_H_

#include <string>

#include "compiler/emit/model_code.h"
#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// Whether it is an array of its own type that people can read. Any other is one of 32-bit words.
bool IsWrittenAsNumbers(const Literal& literal);

// Defines `identifier`, aligned to 64. `name` is for its comment.
void DefineData(const std::string& identifier, const std::string& name, const Literal& literal,
                ModelCode& code);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CONSTANT_DATA_H_
