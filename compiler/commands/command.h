// What every command does: read a module, optimise it, and report whatever goes wrong.
#ifndef HLO2CPP_COMPILER_COMMANDS_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_COMMAND_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/commands/compile_flags.h"
#include "compiler/driver/compile.h"

namespace hlo2cpp {

enum ExitStatus : uint8_t { kExitSuccess = 0, kExitFailure = 1, kExitBadUsage = 2 };

struct Command {
  virtual ~Command() = default;

  // Returns the program's exit status.
  ExitStatus Run() const;

  std::string module;
  CompileFlags flags;
  std::string inputs;  // The file of arguments, for a command that runs the model.

 protected:
  // The files that the code is made from: the module, its weights and its constants.
  std::vector<std::string> SourcePaths(const CompileOptions& options) const;

  // Adds the command's own options. Its errors are those of usage.
  virtual llvm::Error Configure(CompileOptions& /*options*/) const {
    return llvm::Error::success();
  }
  // The paths that it writes, none of which may be an input.
  virtual std::vector<std::string> Outputs(const CompileOptions& /*options*/) const { return {}; }
  // Takes a module that has been optimised.
  virtual llvm::Error Execute(Compilation& compilation) const = 0;

 private:
  llvm::Expected<CompileOptions> Options() const;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_COMMAND_H_
