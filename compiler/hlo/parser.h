// Reads HLO text, in XLA's old and new print styles, within the bounds of input_limits.h.
#ifndef HLO2CPP_COMPILER_HLO_PARSER_H_
#define HLO2CPP_COMPILER_HLO_PARSER_H_

#include "compiler/hlo/diagnostic.h"
#include "compiler/hlo/module.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Checks syntax and names; whether the shapes agree is for Verify. A tuple constant becomes a tuple
// of constants. Each unknown attribute's name adds one warning.
llvm::Expected<Module> ParseModule(llvm::StringRef text, Diagnostics& warnings);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_PARSER_H_
