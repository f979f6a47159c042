// The parts of an Origin, from the names and paths that frameworks put in a module.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_ORIGINS_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_ORIGINS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

// Of each part, since every instruction keeps a copy.
inline constexpr size_t kMaxOriginLength = 255;

// The folders belong to the machine that exported the module.
std::string WithoutFolders(llvm::StringRef path);

// "model.py:12". Empty without a file.
std::string SourceOf(llvm::StringRef file, int64_t line);

// The name that matters in Python's qualified one: "Block" for "net.<locals>.Block.__call__".
std::string ShortFunctionName(llvm::StringRef qualified);

// The scope of "jit(f)/encoder/while/body/attention/exp" is "encoder/attention".
std::string ScopeOf(llvm::StringRef op_name);

// Of a path as JAX spells it: `params['dense'].kernel[0]`. Empty for any other text.
std::vector<std::string> KeysOf(llvm::StringRef path);

// In ASCII, with a space after each. Names with the same words are taken to be the same.
std::string WordsOf(std::string_view name);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_ORIGINS_H_
