// Prints a finished program as C++.
#ifndef HLO2CPP_COMPILER_EMIT_PROGRAM_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_PROGRAM_PRINTER_H_

#include <cstdint>

#include "compiler/emit/model_code.h"
#include "compiler/ir/program.h"

namespace hlo2cpp {

// Bulk data is as large as the weights, and only a build needs it.
enum class BulkData : uint8_t { kPrinted, kOmitted };

// Its memory must be planned.
ModelCode PrintProgram(const ir::Program& program, BulkData bulk_data = BulkData::kPrinted);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_PROGRAM_PRINTER_H_
