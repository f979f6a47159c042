// `input_output_alias`, which names arrays by their paths into tuples; Alias counts leaves.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_ALIASES_H_
#define HLO2CPP_COMPILER_HLO_TEXT_ALIASES_H_

#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/text/token_stream.h"

namespace hlo2cpp::syntax {

struct WrittenAlias {
  Location location;
  Dims result_path;
  Dims argument_path;  // The parameter's number, then the path within it.
};

std::vector<WrittenAlias> ReadAliases(TokenStream& in);
// Fails unless each pairs arrays of one size that are in no other pair.
std::vector<Alias> ResolveAliases(TokenStream& in, llvm::ArrayRef<WrittenAlias> written,
                                  const Computation& entry);

// The attribute's value.
std::string PrintAliases(const Module& module);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_ALIASES_H_
