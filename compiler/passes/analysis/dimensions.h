// Searches and sorts lists of dimension numbers.
#ifndef HLO2CPP_COMPILER_PASSES_ANALYSIS_DIMENSIONS_H_
#define HLO2CPP_COMPILER_PASSES_ANALYSIS_DIMENSIONS_H_

#include "compiler/hlo/graph/shape.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

// The length of the list, if `dim` is not in it.
inline int64_t PositionOf(llvm::ArrayRef<int64_t> dims, int64_t dim) {
  return llvm::find(dims, dim) - dims.begin();
}

// The positions of `dims`, from that of the least. Of a permutation, that is its inverse.
inline Dims SortingOrder(llvm::ArrayRef<int64_t> dims) {
  Dims order = AllDims(static_cast<int64_t>(dims.size()));
  llvm::sort(order, [&](int64_t a, int64_t b) { return dims[a] < dims[b]; });
  return order;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_ANALYSIS_DIMENSIONS_H_
