// Draws where a sparse matrix has its nonzeros.
#ifndef HLO2CPP_COMPILER_COMMANDS_INSPECT_PATTERN_DRAWING_H_
#define HLO2CPP_COMPILER_COMMANDS_INSPECT_PATTERN_DRAWING_H_

#include <string>
#include <vector>

#include "compiler/hlo/graph/sparse_matrix.h"

namespace hlo2cpp {

// A line for each row, with a `*` for each nonzero. In a large matrix, a character is a block.
std::vector<std::string> DrawPattern(const CompressedColumns& matrix);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_INSPECT_PATTERN_DRAWING_H_
