#include "compiler/commands/inspect/pattern_drawing.h"

#include <algorithm>

namespace hlo2cpp {

std::vector<std::string> DrawPattern(const CompressedColumns& matrix) {
  constexpr int64_t kMaxRows = 40, kMaxColumns = 80;
  const int64_t side =
      std::max({CeilDiv(matrix.rows, kMaxRows), CeilDiv(matrix.columns, kMaxColumns), int64_t{1}});
  std::vector<std::string> lines(CeilDiv(matrix.rows, side),
                                 std::string(CeilDiv(matrix.columns, side), '.'));
  for (const int64_t offset : matrix.Offsets())
    lines[offset / matrix.columns / side][offset % matrix.columns / side] = '*';
  if (side > 1)
    lines.push_back("(a character is " + std::to_string(side) + " by " + std::to_string(side) +
                    " elements)");
  return lines;
}

}  // namespace hlo2cpp
