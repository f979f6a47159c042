// Turns a file's bytes into UTF-8 text.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_DECODING_H_
#define HLO2CPP_COMPILER_HLO_TEXT_DECODING_H_

#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::syntax {

// U+FFFD, which stands for bytes that are not UTF-8. It does no harm in comments and metadata.
inline constexpr llvm::StringLiteral kReplacementCharacter = "\xef\xbf\xbd";

// The bytes are UTF-8, or UTF-16 where a byte order mark says so. Binary data is an error.
llvm::Expected<std::string> DecodeText(llvm::StringRef bytes);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_DECODING_H_
