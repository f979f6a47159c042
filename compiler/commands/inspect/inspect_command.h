// `hlo2cpp inspect`: describes what a module compiles to, without building it.
#ifndef HLO2CPP_COMPILER_COMMANDS_INSPECT_INSPECT_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_INSPECT_INSPECT_COMMAND_H_

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct InspectCommand : Command {
  bool json = false;
  bool dot = false;

 private:
  llvm::Error Execute(Library& library) const override;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_INSPECT_INSPECT_COMMAND_H_
