// Finds the results that --sparse names.
#ifndef HLO2CPP_COMPILER_DRIVER_SPARSE_SELECTION_H_
#define HLO2CPP_COMPILER_DRIVER_SPARSE_SELECTION_H_

#include <string>
#include <vector>

#include "compiler/driver/shared_arguments.h"
#include "compiler/hlo/graph/library_function.h"
#include "compiler/passes/sparse/sparse_results.h"

namespace hlo2cpp {

// For each module, with no pattern yet. A name that ends in * stands for the matrices that start
// so.
llvm::Expected<std::vector<SparseResults>> SelectSparseResults(
    llvm::ArrayRef<std::string> names, llvm::ArrayRef<NamedModule> modules,
    llvm::ArrayRef<std::vector<StateUse>> state);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_SPARSE_SELECTION_H_
