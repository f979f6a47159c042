// Reads shapes and literals.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PARSER_VALUES_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PARSER_VALUES_H_

#include "compiler/hlo/graph/literal.h"
#include "compiler/hlo/graph/shape.h"
#include "compiler/hlo/text/token_stream.h"

namespace hlo2cpp::syntax {

bool AtShape(const TokenStream& in);
bool AtLayout(const TokenStream& in);
Shape ReadShape(TokenStream& in);
// Fails if the array `shape` is beyond input_limits.h.
void CheckArraySize(TokenStream& in, Location location, const Shape& shape);

// The elements of the array `shape`, in one level of braces for each dimension. XLA prints
// negative zero as `-0`, so that is what it means here, though XLA itself reads it as positive.
Literal ReadLiteral(TokenStream& in, const Shape& shape);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PARSER_VALUES_H_
