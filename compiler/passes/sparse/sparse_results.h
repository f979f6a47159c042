// Makes results of the entry into vectors of their nonzeros, in compressed columns. Each nonzero is
// taken from where it is computed, so the moves that would have built the whole matrix are dead.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_SPARSE_RESULTS_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_SPARSE_RESULTS_H_

#include <cstdint>
#include <map>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/graph/sparse_matrix.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// By position among the results. Each is a real array of up to two dimensions; a vector is a
// column.
using SparseResults = std::map<int64_t, CompressedColumns>;

// Fills in the pattern of each. Fails if one has too many nonzeros to list, or a size that is
// chosen at run time.
llvm::Error CompressResults(Module& module, SparseResults& results);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_SPARSE_RESULTS_H_
