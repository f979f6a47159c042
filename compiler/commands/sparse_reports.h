// What the commands show of structural zeros.
#ifndef HLO2CPP_COMPILER_COMMANDS_SPARSE_REPORTS_H_
#define HLO2CPP_COMPILER_COMMANDS_SPARSE_REPORTS_H_

#include <string>
#include <vector>

#include "compiler/driver/library.h"

namespace hlo2cpp {

// A line for each row, with a `*` for each nonzero. In a large matrix, a character is a block.
std::vector<std::string> DrawPattern(const CompressedColumns& matrix);

// For each function, the arithmetic of one run under --fast-math. Empty if it cannot be compiled
// so.
std::vector<double> FlopsUnderFastMath(const Library& library);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_SPARSE_REPORTS_H_
