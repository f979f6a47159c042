// Valid HLO for which the graph has no opcode, element type or shape: why, and the way round it.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_UNSUPPORTED_H_
#define HLO2CPP_COMPILER_HLO_TEXT_UNSUPPORTED_H_

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::syntax {

// Each gives nothing for a name that XLA does not know either.
std::optional<std::string> WhyOpcodeIsUnsupported(llvm::StringRef name);
std::optional<std::string> WhyTypeIsUnsupported(llvm::StringRef name);

// The names that have a reason of their own.
std::vector<llvm::StringRef> UnsupportedOpcodes();
std::vector<llvm::StringRef> UnsupportedTypes();

std::string WhyDynamicShapesAreUnsupported();

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_UNSUPPORTED_H_
