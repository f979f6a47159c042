// Why an op cannot be compiled, and the way round it.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TREE_UNSUPPORTED_H_
#define HLO2CPP_COMPILER_STABLEHLO_TREE_UNSUPPORTED_H_

#include <string>

#include "llvm/ADT/StringRef.h"

namespace hlo2cpp::stablehlo {

// A whole message, for an op that the converter has no row for. `name` has its dialect.
std::string RefusalOfOp(llvm::StringRef name);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TREE_UNSUPPORTED_H_
