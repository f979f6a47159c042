// Turns a file's bytes into UTF-8 text.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_DECODING_H_
#define HLO2CPP_COMPILER_HLO_TEXT_DECODING_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::syntax {

// Undoes gzip, a byte order mark, UTF-16 and Latin-1. Binary data is an error.
llvm::Expected<std::string> DecodeText(llvm::StringRef bytes);

// Says how to get HLO from a file that is `what`.
std::string RefusalOfStableHlo(llvm::StringRef what);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_DECODING_H_
