// The flags that say how to compile a module, whatever a command then does with the code.
#ifndef HLO2CPP_COMPILER_COMMANDS_COMPILE_FLAGS_H_
#define HLO2CPP_COMPILER_COMMANDS_COMPILE_FLAGS_H_

#include <string>
#include <vector>

#include "compiler/driver/compile.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct CompileFlags {
  CompileOptions options;  // As far as flags set them directly. Those below need parsing.
  std::vector<std::string> constants;      // Each is NAME=FILE.
  std::vector<std::string> weights_files;  // Each is FILE, or FUNCTION=FILE.
  std::vector<std::string> bounds;         // Each is NAME=N.
  std::vector<std::string> sizes;          // Likewise.
  std::vector<std::string> prefixes;       // Each is FUNCTION=PREFIX.
  std::vector<std::string> custom_calls;   // Each is TARGET=SYMBOL.
};

// "decode" for "models/decode.hlo.gz".
std::string FunctionNameOf(llvm::StringRef module_path);

// With the default names for the model and its source. Its errors are those of usage.
llvm::Expected<CompileOptions> OptionsOf(const CompileFlags& flags,
                                         llvm::ArrayRef<std::string> modules);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_COMPILE_FLAGS_H_
