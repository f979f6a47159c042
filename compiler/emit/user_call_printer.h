// Prints a call of a function that --custom-call has bound.
#ifndef HLO2CPP_COMPILER_EMIT_USER_CALL_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_USER_CALL_PRINTER_H_

#include <string>

#include "compiler/emit/pointers.h"

namespace hlo2cpp {

// An expression that makes the call, and is false if it fails.
std::string UserCallText(const Program& program, const Step& step, Definitions& definitions,
                         Pointers& pointers, ModelCode& code);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_USER_CALL_PRINTER_H_
