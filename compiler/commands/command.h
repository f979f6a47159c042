// What every command does: read the modules, link and optimise them, and report whatever goes
// wrong.
#ifndef HLO2CPP_COMPILER_COMMANDS_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_COMMAND_H_

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/commands/compile_flags.h"
#include "compiler/driver/library.h"

namespace hlo2cpp {

enum ExitStatus : uint8_t { kExitSuccess = 0, kExitFailure = 1, kExitBadUsage = 2 };

struct Command {
  virtual ~Command() = default;

  // Returns the program's exit status.
  ExitStatus Run() const;

  std::vector<std::string> modules;
  CompileFlags flags;
  // These are for a command that runs the model.
  std::vector<std::string> inputs;  // None, or a file of arguments for each module.
  int threads = 1;
  std::vector<std::string> words;  // From the command's name on, to run again under mpirun.

 protected:
  // The files that the code is made from: the modules, and those of arrays.
  std::vector<std::string> SourcePaths(const CompileOptions& options) const;

  // Adds the command's own options. Its errors are those of usage.
  virtual llvm::Error Configure(CompileOptions& /*options*/) const {
    return llvm::Error::success();
  }
  // The paths that it writes, none of which may be an input.
  virtual std::vector<std::string> Outputs(const CompileOptions& /*options*/) const { return {}; }
  virtual bool RunsModel() const { return false; }
  // Takes a library whose functions have been optimised.
  virtual llvm::Error Execute(Library& library) const = 0;

 private:
  llvm::Expected<CompileOptions> Options() const;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_COMMAND_H_
