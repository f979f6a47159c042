// A schedule as text.
#ifndef HLO2CPP_COMPILER_SCHEDULE_PRINT_H_
#define HLO2CPP_COMPILER_SCHEDULE_PRINT_H_

#include <string>

#include "compiler/schedule/schedule.h"

namespace hlo2cpp {

// "map", "tiles", or the opcode of a routine or of control flow.
llvm::StringRef NameOfKind(const Step& step);

std::string Print(const Module& module, const Schedule& schedule);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_PRINT_H_
