// Colours the columns of a sparse matrix so that no two of one colour have a nonzero in the same
// row. The sum of a colour's columns then holds each of their nonzeros apart (Curtis, Powell and
// Reid, 1974).
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_COLORING_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_COLORING_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/ArrayRef.h"

namespace hlo2cpp {

struct Nonzero {
  int64_t row;
  int64_t column;
};

struct Coloring {
  std::vector<int64_t> colors;  // By column.
  int64_t count = 1;
};

// Each column in turn takes the first colour that is free, which is the best for a band, and
// repeats along a horizon. Nothing if that takes more than `max_colors`.
std::optional<Coloring> ColorColumns(llvm::ArrayRef<Nonzero> nonzeros, int64_t columns,
                                     int64_t max_colors);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_COLORING_H_
