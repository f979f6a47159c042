// `hlo2cpp verify`: compares compiled code with exported results, or with the interpreter.
#ifndef HLO2CPP_COMPILER_COMMANDS_VERIFY_VERIFY_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_VERIFY_VERIFY_COMMAND_H_

#include <optional>

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct VerifyCommand : Command {
  bool use_interpreter = false;  // Even if the inputs come with results.
  std::optional<double> tolerance;
  bool json = false;

 private:
  bool RunsModel() const override { return true; }
  llvm::Error Execute(Library& library) const override;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_VERIFY_VERIFY_COMMAND_H_
