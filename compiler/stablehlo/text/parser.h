// Reads StableHLO's text, in its pretty and its generic form.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TEXT_PARSER_H_
#define HLO2CPP_COMPILER_STABLEHLO_TEXT_PARSER_H_

#include "compiler/stablehlo/tree/tree.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

// Passes over any prose round the modules. The tree refers to `text`.
llvm::Error ParseText(llvm::StringRef text, Tree& tree);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TEXT_PARSER_H_
