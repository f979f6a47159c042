// Reads the numbers of MLIR's text, whose type comes only after them.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TEXT_NUMBERS_H_
#define HLO2CPP_COMPILER_STABLEHLO_TEXT_NUMBERS_H_

#include <cstdint>
#include <string>

#include "compiler/stablehlo/text/scanner.h"
#include "compiler/stablehlo/tree/tree.h"

namespace hlo2cpp::stablehlo {

// A boolean, an integer or a real float. A float may be written as its bits, in hexadecimal.
uint64_t ReadBits(Scanner& in, ElementType type);

// What stands within `dense<...>`, as the data of a tensor of `type`, whose sizes are static.
std::string ReadDenseData(Scanner& in, const Type& type);

// A string such as "0x0000803F".
std::string ReadHexString(Scanner& in);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TEXT_NUMBERS_H_
