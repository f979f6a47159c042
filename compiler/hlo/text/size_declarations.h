// Our options in a module's header that list its size variables, and what they must satisfy:
//
//   hlo2cpp_sizes={n, 2 <= k <= 8}, hlo2cpp_size_assertions={k <= n "for top_k", mod(n, 2) == 0}
#ifndef HLO2CPP_COMPILER_HLO_TEXT_SIZE_DECLARATIONS_H_
#define HLO2CPP_COMPILER_HLO_TEXT_SIZE_DECLARATIONS_H_

#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/text/token_stream.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp::syntax {

inline constexpr llvm::StringLiteral kSizesOption = "hlo2cpp_sizes";
inline constexpr llvm::StringLiteral kSizeAssertionsOption = "hlo2cpp_size_assertions";

// The rest of `in` may then use them.
std::vector<Extent> ReadSizeVariables(TokenStream& in);
std::vector<SizeAssertion> ReadSizeAssertions(TokenStream& in);

// Each option that the module needs, after a comma.
void PrintSizeOptions(llvm::raw_ostream& out, const Module& module);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_SIZE_DECLARATIONS_H_
