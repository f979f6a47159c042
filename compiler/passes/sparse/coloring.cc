#include "compiler/passes/sparse/coloring.h"

#include <algorithm>

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

std::optional<Coloring> ColorColumns(llvm::ArrayRef<Nonzero> nonzeros, int64_t columns,
                                     int64_t max_colors) {
  std::vector<std::vector<int64_t>> rows_of(columns);
  for (const auto [row, column] : nonzeros) rows_of[column].push_back(row);
  llvm::DenseMap<int64_t, llvm::BitVector> colors_in;
  Coloring coloring;
  for (const std::vector<int64_t>& rows : rows_of) {
    llvm::BitVector taken(coloring.count + 1);
    for (const int64_t row : rows) taken |= colors_in[row];
    const int color = taken.find_first_unset();
    if (color >= max_colors) return std::nullopt;
    for (const int64_t row : rows) {
      llvm::BitVector& colors = colors_in[row];
      colors.resize(std::max<unsigned>(colors.size(), color + 1));
      colors.set(color);
    }
    coloring.colors.push_back(color);
    coloring.count = std::max<int64_t>(coloring.count, color + 1);
  }
  return coloring;
}

}  // namespace hlo2cpp
