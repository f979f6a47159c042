// Sees an array as parts of others, laid end to end along one dimension.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_PIECES_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_PIECES_H_

#include <cstdint>

#include "compiler/hlo/graph/module.h"

namespace hlo2cpp {

// All of `source` along the other dimensions.
struct Piece {
  Instruction* source;
  Extent begin;
  Extent end;

  bool operator==(const Piece& other) const {
    return source == other.source && begin == other.begin && end == other.end;
  }
};
using Pieces = llvm::SmallVector<Piece, 2>;

// Looks through a few slices, concatenations and updates at known places. Neighbours are joined. A
// piece may be empty at some sizes.
Pieces PiecesOf(Instruction* array, int64_t dim);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_PIECES_H_
