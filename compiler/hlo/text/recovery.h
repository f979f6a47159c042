// Finds the module in what users really save: UTF-16, log prefixes on each line, and prose, fences
// or C++ quotes around it.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_RECOVERY_H_
#define HLO2CPP_COMPILER_HLO_TEXT_RECOVERY_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct RecoveredText {
  // For the parser: `original` with all but the module blanked or cut off, so positions agree.
  std::string text;
  // The whole file as UTF-8, for showing lines in diagnostics.
  std::string original;
  // If so, only the prefixes are blanked, and its own parser finds the module.
  bool is_mlir = false;
};

// `wanted` is the name of a module or its place, counted from 1; or empty for the only one. If
// there is no such module, the error says what the file holds instead, where it can.
llvm::Expected<RecoveredText> RecoverModuleText(llvm::StringRef bytes, llvm::StringRef wanted = "");

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_TEXT_RECOVERY_H_
