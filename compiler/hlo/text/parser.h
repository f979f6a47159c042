// Reads HLO text, in XLA's old and new print styles, within the bounds of input_limits.h.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PARSER_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PARSER_H_

#include <string>

#include "compiler/hlo/graph/diagnostic.h"
#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Checks syntax and names; whether the shapes agree is for Verify. A tuple constant becomes a tuple
// of constants. An unknown attribute might change a value, so it is refused unless it is one of
// `ignored_attributes`, or an option in the module's header.
llvm::Expected<Module> ParseModule(llvm::StringRef text,
                                   llvm::ArrayRef<std::string> ignored_attributes = {});

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PARSER_H_
