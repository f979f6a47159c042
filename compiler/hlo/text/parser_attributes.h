// Reads the values of attributes.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PARSER_ATTRIBUTES_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PARSER_ATTRIBUTES_H_

#include "compiler/hlo/graph/attribute_fields.h"
#include "compiler/hlo/text/token_stream.h"

namespace hlo2cpp::syntax {

// Reads what follows `name=` into the place that `field` points to.
void ReadField(TokenStream& in, const Field& field);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PARSER_ATTRIBUTES_H_
