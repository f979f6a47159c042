// `hlo2cpp --cflags`, `--libs` and `--cmake-dir`, which tell a user's build where things are.
#ifndef HLO2CPP_COMPILER_COMMANDS_PATHS_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_PATHS_COMMAND_H_

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct PathsCommand {
  ExitStatus Run() const;

  bool compiler_options = false;
  bool linker_options = false;
  bool cmake_folder = false;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_PATHS_COMMAND_H_
