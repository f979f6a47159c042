// Prints one function of the IR as C++.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_FUNCTION_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_CODE_FUNCTION_PRINTER_H_

#include "compiler/emit/code/calling_conventions.h"
#include "compiler/emit/code/definitions.h"

namespace hlo2cpp {

// Appends it to the code of `definitions`, after whatever constants it needs.
void PrintFunction(const ir::Function& function, const CallingConventions& conventions,
                   Definitions& definitions);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_FUNCTION_PRINTER_H_
