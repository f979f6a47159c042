// A module marks a parameter as state by `frontend_attributes={hlo2cpp_state="1:HEX"}`, which XLA
// passes over. The 1 is the version of this form, and HEX the first value's bytes, or none for
// zeros.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_STATE_MARKS_H_
#define HLO2CPP_COMPILER_HLO_TEXT_STATE_MARKS_H_

#include <optional>
#include <string>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/text/token_stream.h"

namespace hlo2cpp::syntax {

// Reads a parameter's frontend attributes. The result does not say which parameter it is.
std::optional<KeptParameter> ReadStateMark(TokenStream& in, const Shape& shape);

// The whole attribute.
std::string PrintStateMark(const KeptParameter& kept);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_STATE_MARKS_H_
