// A custom call's dictionary of settings, as the text that HLO has for it and that a bound C
// function is given: `{lower = true, uplo = 76 : ui8}`.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_CALL_CONFIG_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_CALL_CONFIG_H_

#include <string>

#include "compiler/stablehlo/convert/op.h"

namespace hlo2cpp::stablehlo {

std::string PrintCallConfig(Op& op, const Attribute& dictionary);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_CALL_CONFIG_H_
