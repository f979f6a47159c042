// Writes HLO text that ParseModule reads back to the same graph.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_PRINTER_H_
#define HLO2CPP_COMPILER_HLO_TEXT_PRINTER_H_

#include <string>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// Names are made unique, constants are printed whole and to the bit, and a layout is printed only
// where it is not row-major.
std::string Print(const Module& module);

// One line, without its end. Names are as they stand.
std::string Print(const Instruction& instruction);

// The elements alone: "{{1, 2}, {3, 4}}".
std::string Print(const Literal& literal);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_TEXT_PRINTER_H_
