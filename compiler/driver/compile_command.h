// What `hlo2cpp MODULE -o OUTPUT` does, once its arguments are parsed.
#ifndef HLO2CPP_COMPILER_DRIVER_COMPILE_COMMAND_H_
#define HLO2CPP_COMPILER_DRIVER_COMPILE_COMMAND_H_

#include <cstdint>
#include <string>

#include "compiler/driver/compile_flags.h"
#include "llvm/Support/raw_ostream.h"

namespace hlo2cpp {

enum ExitStatus : uint8_t { kExitSuccess = 0, kExitFailure = 1, kExitBadUsage = 2 };

struct CompileCommand {
  std::string module;
  std::string output;
  std::string name;  // Empty for the output's stem.
  bool emit_shared = false;
  CompileFlags flags;
  std::string dump_dir;
};

ExitStatus Run(const CompileCommand& command, llvm::raw_ostream& errors);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_COMPILE_COMMAND_H_
