// `hlo2cpp run`: builds a library, runs each function once, and saves its results.
#ifndef HLO2CPP_COMPILER_COMMANDS_RUN_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_RUN_COMMAND_H_

#include <string>
#include <vector>

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct RunCommand : Command {
  std::string output;

 private:
  llvm::Error Configure(CompileOptions& options) const override;
  std::vector<std::string> Outputs(const CompileOptions& /*options*/) const override {
    return {output};
  }
  bool RunsModel() const override { return true; }
  llvm::Error Execute(Library& library) const override;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_RUN_COMMAND_H_
