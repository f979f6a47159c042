// `hlo2cpp convert`: writes a module as HLO text, without optimising it.
#ifndef HLO2CPP_COMPILER_COMMANDS_CONVERT_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_CONVERT_COMMAND_H_

#include <string>
#include <vector>

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct ConvertCommand {
  // Returns the program's exit status.
  ExitStatus Run() const;

  std::string module;
  std::string output = "-";
  std::string wanted_module;
  std::vector<std::string> ignored_attributes;
  std::string labels_file;
  bool strip_sources = false;
  bool signature_only = false;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_CONVERT_COMMAND_H_
