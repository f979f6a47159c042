// `hlo2cpp bench`: times runs of a module, and then each of its kernels.
#ifndef HLO2CPP_COMPILER_COMMANDS_BENCH_COMMAND_H_
#define HLO2CPP_COMPILER_COMMANDS_BENCH_COMMAND_H_

#include <cstddef>

#include "compiler/commands/command.h"

namespace hlo2cpp {

struct BenchCommand : Command {
  size_t runs = 0;  // 0 for as many as take a second.
  bool json = false;

 private:
  bool RunsModel() const override { return true; }
  llvm::Error Execute(Library& library) const override;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_BENCH_COMMAND_H_
