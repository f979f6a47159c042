// The IR as text, for dumps, tests and messages.
#ifndef HLO2CPP_COMPILER_IR_PRINT_H_
#define HLO2CPP_COMPILER_IR_PRINT_H_

#include <string>

#include "compiler/ir/program.h"

namespace hlo2cpp::ir {

std::string Print(const Program& program);
std::string Print(const Function& function);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_PRINT_H_
