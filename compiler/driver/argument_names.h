// Finds the arguments that the user's names stand for.
#ifndef HLO2CPP_COMPILER_DRIVER_ARGUMENT_NAMES_H_
#define HLO2CPP_COMPILER_DRIVER_ARGUMENT_NAMES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "llvm/Support/Error.h"
#include "runtime/checkpoint/find_weights.h"

namespace hlo2cpp {

// The position of the argument that has this name in the interface, or in the module with or
// without "computation/" before it, or else whose name has the same words (runtime/array_names.h).
llvm::Expected<size_t> FindArgument(const Interface& interface, llvm::StringRef name);

// The same for the names in one file, which may all leave out the same first words.
llvm::Expected<std::vector<size_t>> FindArguments(const Interface& interface,
                                                  llvm::ArrayRef<std::string> names);

// Likewise, but an unknown name from `first_spare` on is passed over, and those of weights may also
// add first words. If the names leave out first words and cover every argument that starts so, none
// is misspelt, and any may be passed over: a checkpoint often holds more than a module needs.
llvm::Expected<std::vector<std::optional<size_t>>> FindWeights(
    const Interface& interface, llvm::ArrayRef<std::string> names, size_t first_spare,
    runtime::Contents contents = runtime::Contents::kWeights);

// Those that a name stands for, in which a final * stands for any ending. Fails if there are none.
llvm::Expected<std::vector<size_t>> FindMatchingArguments(const Interface& interface,
                                                          llvm::StringRef pattern);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_ARGUMENT_NAMES_H_
