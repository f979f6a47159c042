// Where in the user's program an op or an argument came from, by its MLIR location.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_PLACES_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_PLACES_H_

#include <cstdint>
#include <string>

#include "compiler/stablehlo/tree/tree.h"

namespace hlo2cpp::stablehlo {

// Any part may be empty.
struct Place {
  llvm::StringRef name;  // "jit(f)/encoder/exp" for an op, and "params['w']" for an argument.
  llvm::StringRef function;
  llvm::StringRef file;
  int64_t line = 0;
};

// `location` may be null.
Place PlaceOf(const Attribute* location);

// With `_` for each character that a name in HLO's text cannot have.
std::string Sanitized(llvm::StringRef name);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_PLACES_H_
