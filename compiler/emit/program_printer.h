// Prints a finished program as C++.
#ifndef HLO2CPP_COMPILER_EMIT_PROGRAM_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_PROGRAM_PRINTER_H_

#include "compiler/emit/model_code.h"
#include "compiler/ir/program.h"

namespace hlo2cpp {

// Its memory must be planned.
ModelCode PrintProgram(const ir::Program& program);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_PROGRAM_PRINTER_H_
