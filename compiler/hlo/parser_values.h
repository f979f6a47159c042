// Reads shapes and literals.
#ifndef HLO2CPP_COMPILER_HLO_PARSER_VALUES_H_
#define HLO2CPP_COMPILER_HLO_PARSER_VALUES_H_

#include <optional>

#include "compiler/hlo/literal.h"
#include "compiler/hlo/shape.h"
#include "compiler/hlo/token_stream.h"

namespace hlo2cpp::syntax {

bool AtShape(const TokenStream& in);
bool AtLayout(const TokenStream& in);
Shape ReadShape(TokenStream& in);
// Fails if the array `shape` is beyond input_limits.h.
void CheckArraySize(TokenStream& in, Location location, const Shape& shape);

// The elements of the array `shape`, in one level of braces for each dimension. To XLA `-0` is an
// integer, and so positive zero; `lost_sign` gets the place of the first, unless it has one.
Literal ReadLiteral(TokenStream& in, const Shape& shape, std::optional<Location>& lost_sign);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_PARSER_VALUES_H_
