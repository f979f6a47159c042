// Tells a build tool which files an output was made from, as a rule of Make's.
#ifndef HLO2CPP_COMPILER_COMMANDS_DEPFILE_H_
#define HLO2CPP_COMPILER_COMMANDS_DEPFILE_H_

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Paths are quoted as GCC's -MD does it. Fails on a line break, which the format cannot hold.
llvm::Expected<std::string> Depfile(const std::string& output, llvm::ArrayRef<std::string> inputs);

// Whether a text is laid out as Depfile's are. Ninja takes no comment, so there is no other mark.
bool IsDepfile(llvm::StringRef text);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_DEPFILE_H_
