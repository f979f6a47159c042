// Reads a size as JAX and our HLO text write it: "2*n + floordiv(m^2 - 1, 4)".
#ifndef HLO2CPP_COMPILER_HLO_TEXT_SIZE_EXPRESSIONS_H_
#define HLO2CPP_COMPILER_HLO_TEXT_SIZE_EXPRESSIONS_H_

#include <optional>

#include "compiler/hlo/graph/extent.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::syntax {

// Gives nothing if there is no variable of this name.
using SizeLookup = llvm::function_ref<std::optional<Extent>(llvm::StringRef name)>;

bool IsSizeName(llvm::StringRef name);

// Takes the longest expression from the front of `text`. An error has no location.
llvm::Expected<Extent> ConsumeSize(llvm::StringRef& text, SizeLookup lookup);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_SIZE_EXPRESSIONS_H_
