// Positions in arrays, one index a dimension.
#ifndef HLO2CPP_COMPILER_INDEX_POSITION_H_
#define HLO2CPP_COMPILER_INDEX_POSITION_H_

#include "compiler/hlo/graph/shape.h"
#include "compiler/index/index.h"

namespace hlo2cpp {

using Position = llvm::SmallVector<Index, 4>;

// The row-major offset of a position, and back.
Index Flatten(llvm::ArrayRef<Index> position, const Extents& sizes);
Position Unflatten(const Index& offset, const Extents& sizes);

// Any position in an array: variables numbered from `first`.
Position VariablePosition(const Extents& sizes, VariableId first = 0);

// Variables from here up belong to a reduction's loops, and to starts that are loaded.
inline constexpr VariableId kFirstInnerVariable = 1000;

// These take an index in the variables of a VariablePosition, and in inner ones.
Index AtPosition(const Index& index, llvm::ArrayRef<Index> position);
Index WithInnerVariablesAtZero(const Index& index);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_INDEX_POSITION_H_
