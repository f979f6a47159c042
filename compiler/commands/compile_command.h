// `hlo2cpp MODULE -o OUTPUT`: writes the source, or a shared library.
#ifndef HLO2CPP_COMPILER_COMMANDS_COMPILE_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_COMPILE_COMMAND_H_

#include <string>
#include <vector>

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct CompileCommand : Command {
  std::string output;
  std::string name;  // Empty for the output's stem.
  bool emit_shared = false;

  std::string dump_dir;
  std::string depfile;

 private:
  llvm::Error Configure(CompileOptions& options) const override;
  std::vector<std::string> Outputs(const CompileOptions& options) const override;
  llvm::Error Execute(Library& library) const override;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_COMPILE_COMMAND_H_
