// Prints a program's functions: control flow, and calls of kernels and of the runtime.
#ifndef HLO2CPP_COMPILER_EMIT_FUNCTION_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_FUNCTION_PRINTER_H_

#include "compiler/emit/definitions.h"

namespace hlo2cpp {

// Appends to `code`, with whatever they need from `definitions` before them.
void PrintFunctions(const Program& program, Definitions& definitions, ModelCode& code);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_FUNCTION_PRINTER_H_
